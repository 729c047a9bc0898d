package consistency

import (
	"fmt"
	"maps"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// apiTokenCases adds the arguments that both kinds of token have.
func apiTokenCases(own map[string]argument) map[string]argument {
	maps.Copy(own, map[string]argument{
		"expired_at": {
			A: `"2090-01-01T00:00:00Z"`, B: `"2091-06-01T12:00:00Z"`, Field: "attributes.expired-at", Unmanaged: true, MayReplace: true,
			Value: func(server acctest.Object) any {
				return server.Text("attributes.expired-at")[:len("2090-01-01T00:00:00")] + "Z"
			},
			NoDrift: "a token cannot be edited",
		},
		"revision":         {A: `"1"`, B: `"2"`, Empty: `""`, Replaces: true},
		"force_regenerate": clientSide("true", "false"),
	})
	return own
}

// lastUse changes when checkAPIToken tries a secret.
var lastUse = []string{"attributes.last-used-at"}

func checkAPIToken(env *acctest.Env, change transition) {
	if !env.API.AcceptsSecret(change.After.Text("token")) || change.Action == "replace" && env.API.AcceptsSecret(change.Before.Text("token")) {
		env.T.Errorf("%s, %s: the stored secret does not work, or the old one still does", change.Step, change.Instance)
	}
}

var _ = register(subject{
	Type:  "hcptf_team_token",
	Setup: func(env *acctest.Env) string { return locals(env, "team", "teams") },
	Base:  map[string]string{"team_id": "local.team_a", "description": `"$N"`},
	Path:  byID("authentication-tokens"),
	Check: checkAPIToken, Volatile: lastUse,
	Args: apiTokenCases(map[string]argument{
		"team_id":     {A: "local.team_a", B: "local.team_b", Field: "relationships.team", Replaces: true},
		"description": {A: `"$N one"`, B: `"$N two"`, Field: "attributes.description", Replaces: true, Alone: true},
	}),
}, subject{
	Type: "hcptf_organization_token",
	// An organization has one token, so each instance needs an organization to itself.
	Setup: func(env *acctest.Env) string {
		for _, name := range []string{"other", "of-expired_at", "of-revision", "of-force_regenerate"} {
			env.Sandbox.CreateOrganization(name)
		}
		for i := range randomInstances {
			env.Sandbox.CreateOrganization(fmt.Sprint("of-random", i))
		}
		return ""
	},
	Base: map[string]string{"organization": `"of-$N"`},
	Path: byID("authentication-tokens"),
	Observe: func(env *acctest.Env, state acctest.Object) acctest.Object {
		token := env.API.Get("organizations/" + state.Text("organization") + "/authentication-token")
		if token.ID() == state.ID() {
			token["organization"] = state["organization"]
		}
		return token
	},
	Check: checkAPIToken, Volatile: lastUse,
	Args: apiTokenCases(map[string]argument{
		"organization": {A: `"sandbox"`, B: `"other"`, Field: "organization", Replaces: true, Required: true, NeverUnknown: true, Alone: true},
	}),
})
