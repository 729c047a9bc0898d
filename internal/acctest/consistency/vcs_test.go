package consistency

import (
	"fmt"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// hiddenSecretCases adds the cases of a secret that the server never shows, and of its write-only twin. a and b are HCL.
func hiddenSecretCases(args map[string]argument, name, a, b string, common argument) map[string]argument {
	common.Unreadable, common.Alone = true, true
	plain, writeOnly, version := common, common, common
	plain.A, plain.B = a, b
	writeOnly.A, writeOnly.B, writeOnly.Together = a, b, map[string]string{name + "_wo_version": "$V"}
	version.A, version.B, version.Together = "1", "2", map[string]string{name + "_wo": fmt.Sprintf("[%s, %s][$V - 1]", a, b)}
	writeOnly.With, version.With = map[string]string{name: "null"}, map[string]string{name: "null"}
	args[name], args[name+"_wo"], args[name+"_wo_version"] = plain, writeOnly, version
	return args
}

func oauthClientCases() map[string]argument {
	args := map[string]argument{
		"organization": organizationCase,
		"name":         {A: `"$N one"`, B: `"$N/två"`, Empty: `""`, Field: "attributes.name"},
		"service_provider": {
			A: `"github_enterprise"`, B: `"gitlab_hosted"`, Field: "attributes.service-provider", Replaces: true, Alone: true,
		},
		"http_url":            {A: `"https://a.invalid"`, B: `"https://b.invalid"`, Field: "attributes.http-url", Replaces: true},
		"api_url":             {A: `"https://a.invalid/v3"`, B: `"https://b.invalid/v4/"`, Field: "attributes.api-url", Replaces: true},
		"agent_pool_id":       {A: "local.pool_a", B: "local.pool_b", Empty: `""`, Field: "relationships.agent-pool"},
		"organization_scoped": switchCase("organization-scoped", true),
		"adopt_existing":      {A: "true", B: "false", Alone: true},
		"rsa_public_key": {
			A: `"one"`, B: `"two"`, With: map[string]string{"service_provider": `"bitbucket_data_center"`},
			Field: "attributes.rsa-public-key", Unmanaged: true, Alone: true,
		},
	}
	privateKey := func(content string) string { return fmt.Sprintf("%q", acctest.ExamplePrivateKey(content)) }
	hiddenSecretCases(args, "oauth_token", `"one"`, `"two"`, argument{Field: "attributes.oauth-token-string", Required: true})
	hiddenSecretCases(args, "secret", `"one"`, `"two"`, argument{Field: "attributes.secret"})
	hiddenSecretCases(args, "private_key", privateKey("one"), privateKey("two"), argument{Field: "attributes.private-key"})
	hiddenSecretCases(args, "key", `"one"`, `"two"`, argument{Field: "attributes.key"})
	args["key"] = argument{A: `"one"`, B: `"two"`, Field: "attributes.key", Unmanaged: true}
	return args
}

func projectOAuthClientSubject() subject {
	s := linkSubject("hcptf_project_oauth_client", "oauth_client_id", "oauth-clients", "project_id", "projects", "projects")
	s.Setup = func(env *acctest.Env) string {
		shared := locals(env, "member", "projects") + locals(env, "own_member", "projects")
		for name := range strings.FieldsSeq("owner_a owner_b own_owner_a own_owner_b") {
			id, _ := env.API.CreateOAuthClient(name)
			shared += fmt.Sprintf("locals {\n  %s = %q\n}\n", name, id)
		}
		return shared
	}
	s.Observe = func(env *acctest.Env, state acctest.Object) acctest.Object {
		listed := env.API.Get("oauth-clients/" + state.Text("oauth_client_id")).Text("relationships.projects")
		if !strings.Contains(listed, state.Text("project_id")) {
			return nil
		}
		return acctest.Object{"owner": state["oauth_client_id"], "member": state["project_id"]}
	}
	return s
}

var _ = register(
	subject{
		Type: "hcptf_oauth_client", AllowsDuplicates: true, AdoptionWrites: true,
		Setup: func(env *acctest.Env) string {
			env.Sandbox.CreateOrganization("other")
			return locals(env, "pool", "agent-pools")
		},
		Base: map[string]string{
			"name": `"$N"`, "service_provider": `"github"`, "http_url": `"https://github.com"`, "api_url": `"https://api.github.com"`,
			"oauth_token": `"example"`,
		},
		Path: byID("oauth-clients"),
		Args: oauthClientCases(),
	},
	projectOAuthClientSubject(),
)
