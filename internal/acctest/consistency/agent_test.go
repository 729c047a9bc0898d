package consistency

import (
	"fmt"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// locals makes two objects of a collection outside Terraform, as local.NAME_a and local.NAME_b.
func locals(env *acctest.Env, name, collection string) string {
	a := env.API.Create(env.API.In(collection), collection, fmt.Sprintf(`{"name":"%s-a"}`, name)).ID()
	b := env.API.Create(env.API.In(collection), collection, fmt.Sprintf(`{"name":"%s-b"}`, name)).ID()
	return fmt.Sprintf("locals {\n  %[1]s_a = %[2]q\n  %[1]s_b = %[3]q\n}\n", name, a, b)
}

func scopeCase(name, relationship string) argument {
	return argument{
		A: "[local." + name + "_a]", B: "[local." + name + "_b, local." + name + "_a]", Empty: "[]",
		Field: "relationships." + relationship, Unmanaged: true,
	}
}

var _ = register(subject{
	Type: "hcptf_agent_pool",
	Setup: func(env *acctest.Env) string {
		env.Sandbox.CreateOrganization("other")
		return locals(env, "allowed", "workspaces") + locals(env, "excluded", "workspaces") + locals(env, "project", "projects")
	},
	Base: map[string]string{"name": `"$N"`},
	Path: byID("agent-pools"),
	Args: map[string]argument{
		"organization":           organizationCase,
		"name":                   {A: `"$N-one"`, B: `"$N-two"`, Field: "attributes.name"},
		"organization_scoped":    {A: "true", B: "false", Default: true, Field: "attributes.organization-scoped"},
		"allowed_workspace_ids":  scopeCase("allowed", "allowed-workspaces"),
		"allowed_project_ids":    scopeCase("project", "allowed-projects"),
		"excluded_workspace_ids": scopeCase("excluded", "excluded-workspaces"),
		"deletion_policy":        clientSide(`"retain"`, `"soft"`),
		"adopt_existing":         clientSide("true", "false"),
	},
}, subject{
	Type:  "hcptf_agent_token",
	Setup: func(env *acctest.Env) string { return locals(env, "pool", "agent-pools") },
	Base:  map[string]string{"agent_pool_id": "local.pool_a", "description": `"$N"`},
	Path:  byID("authentication-tokens"),
	Observe: func(env *acctest.Env, state acctest.Object) acctest.Object {
		for _, token := range env.API.List("agent-pools/" + state.Text("agent_pool_id") + "/authentication-tokens") {
			if token.ID() == state.ID() {
				token["pool"] = state["agent_pool_id"]
				return token
			}
		}
		return nil
	},
	Check: func(env *acctest.Env, change transition) {
		if change.After.Text("token") == "" || change.Action == "replace" && env.API.Exists("authentication-tokens/"+change.Before.ID()) {
			env.T.Errorf("%s, %s: the new token has no secret, or the old one is still valid", change.Step, change.Instance)
		}
	},
	Args: map[string]argument{
		"agent_pool_id":   {A: "local.pool_a", B: "local.pool_b", Field: "pool", Replaces: true},
		"description":     {A: `"$N one"`, B: `"$N two"`, Field: "attributes.description", Replaces: true},
		"revision":        {A: `"1"`, B: `"2"`, Empty: `""`, Replaces: true},
		"deletion_policy": {A: `"retain"`, B: `"revoke"`, Alone: true},
	},
})
