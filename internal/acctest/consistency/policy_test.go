package consistency

import (
	"fmt"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
)

var (
	opaPolicy      = map[string]string{"kind": `"opa"`, "query": `"data.a.deny"`}
	policyOnAgent  = map[string]string{"agent_enabled": "true"}
	policiesInRepo = map[string]string{"vcs_repo.identifier": `"acme/a"`, "vcs_repo.oauth_token_id": "local.oauth"}
	policyFolder   = map[string]string{"source_dir": `"${local.code}/a"`}

	policySetVersions = []string{
		"relationships.current-version", "relationships.newest-version", "attributes.versioned", "attributes.policy-count",
	}
	policyRepoFields = append([]string{"attributes.vcs-repo"}, policySetVersions...)
)

var _ = register(subject{
	Type: "hcptf_policy",
	Setup: func(env *acctest.Env) string {
		env.Sandbox.CreateOrganization("other")
		return ""
	},
	Base: map[string]string{"name": `"$N"`, "policy": `"main = rule { true }"`},
	Path: byID("policies"),
	Observe: func(env *acctest.Env, state acctest.Object) acctest.Object {
		policy := env.API.Get("policies/" + state.ID())
		policy["text"] = env.PolicyText(state.ID())
		return policy
	},
	Args: map[string]argument{
		"organization": organizationCase,
		"name":         {A: `"$N-one"`, B: `"$N_two"`, Field: "attributes.name", Replaces: true},
		"description":  {A: `"première"`, B: `"second"`, Empty: `""`, Field: "attributes.description"},
		"kind": {
			A: `"sentinel"`, B: `"opa"`, Default: "sentinel", Field: "attributes.kind", Replaces: true, Alone: true,
			Together: map[string]string{"query": `$V == 2 ? "data.a.deny" : null`},
		},
		"query": {A: `"data.a.deny"`, B: `"data.b.deny"`, Required: true, With: opaPolicy, Field: "attributes.query"},
		"policy": {
			A: `"main = rule { false }\n"`, B: `"# é \"$${x}\"\r\nmain = true"`, Field: "text",
			Drift: func(env *acctest.Env, state acctest.Object) { env.API.UploadPolicy(state.ID(), "outside") },
		},
		"enforce_mode": {
			A: `"advisory"`, B: `"hard-mandatory"`, Default: "soft-mandatory",
			Field: "attributes.enforcement-level", Also: []string{"attributes.enforce"},
		},
		"adopt_existing": clientSide("true", "false"),
	},
})

func patchPolicySet(attributes func(*acctest.Env) string) func(*acctest.Env, acctest.Object) {
	return func(env *acctest.Env, state acctest.Object) {
		env.API.Patch("policy-sets/"+state.ID(), "policy-sets", attributes(env))
	}
}

// policyConnectionCase switches to the other kind of connection, since each has a single valid ID.
func policyConnectionCase(id, field string, other func(*acctest.Env) string) argument {
	return argument{
		A: id, B: id, Required: true, Field: "attributes.vcs-repo." + field, Also: policyRepoFields,
		With: map[string]string{"vcs_repo.identifier": `"acme/a"`}, Drift: patchPolicySet(other),
	}
}

func setUpPolicySets(env *acctest.Env) string {
	env.Sandbox.CreateOrganization("other")
	files, dir := map[string]string{"a/sentinel.hcl": "# a", "b/sentinel.hcl": "# b"}, env.T.TempDir()
	acctest.WriteFiles(env.T, dir, files)
	env.Sandbox.AddRepository("acme/a", files)
	env.Sandbox.AddRepository("acme/b", files)
	return locals(env, "workspace", "workspaces") + fmt.Sprintf("locals {\ncode = %q\noauth = %q\napp = %q\npolicy_a = %q\npolicy_b = %q\n}\n",
		dir, env.Sandbox.OAuthTokenID(), env.Sandbox.GitHubAppInstallationID(), env.API.CreatePolicy("a", "a"), env.API.CreatePolicy("b", "b"))
}

func configuredPolicyRepository(server acctest.Object) any {
	if server.At("attributes.vcs-repo") == nil {
		return nil
	}
	repo := map[string]any{"branch": server.Text("attributes.vcs-repo.branch")}
	for _, name := range []string{"identifier", "oauth_token_id", "github_app_installation_id", "ingress_submodules"} {
		repo[name] = server.At("attributes.vcs-repo." + strings.ReplaceAll(name, "_", "-"))
	}
	return repo
}

var _ = register(subject{
	Type: "hcptf_policy_set", Setup: setUpPolicySets, Base: map[string]string{"name": `"$N"`}, Path: byID("policy-sets"),
	Check: func(env *acctest.Env, change transition) {
		what := change.Step + ", " + change.Instance
		acctest.Equal(env.T, what+": version_id", change.After.Text("version_id"), change.Server.Text("relationships.current-version.data.id"))
		acctest.Equal(env.T, what+": having a hash", change.After.At("content_hash") != nil, change.After.At("source_dir") != nil)
	},
	Args: map[string]argument{
		"organization": organizationCase,
		"name":         {A: `"$N-one"`, B: `"$N_two"`, Field: "attributes.name"},
		"description":  {A: `"première"`, B: `"second"`, Empty: `""`, Field: "attributes.description"},
		"kind":         {A: `"sentinel"`, B: `"opa"`, Default: "sentinel", Field: "attributes.kind", Replaces: true, Alone: true},
		"global": {
			A: "true", B: "false", Default: false, Group: "reach",
			Field: "attributes.global", Also: []string{"relationships.workspaces", "attributes.workspace-count"},
		},
		"workspace_ids": {
			A: "[local.workspace_a]", B: "[local.workspace_b, local.workspace_a]", Empty: "[]", Unmanaged: true, Group: "reach",
			Field: "relationships.workspaces", Also: []string{"attributes.workspace-count"},
		},
		"policy_ids": {
			A: "[local.policy_a]", B: "[local.policy_b]", Empty: "[]", Unmanaged: true,
			Field: "relationships.policies", Also: []string{"attributes.policy-count"},
		},
		"agent_enabled": {
			A: "true", B: "false", Default: false,
			Field: "attributes.agent-enabled", Also: []string{"attributes.overridable", "attributes.policy-tool-version"},
		},
		"overridable":         {A: "true", B: "false", Default: false, With: policyOnAgent, Field: "attributes.overridable"},
		"policy_tool_version": {A: `"0.40.0"`, B: `"latest"`, Unmanaged: true, With: policyOnAgent, Field: "attributes.policy-tool-version"},

		"source_dir": {
			A: `"${local.code}/a"`, B: `"${local.code}/b"`, Alone: true,
			Field: "relationships.current-version", Unreadable: true, Also: policySetVersions,
			Drift: func(env *acctest.Env, state acctest.Object) {
				_, err := runner.UploadPolicies(env.T.Context(), env.Client(), state.ID(), runner.Files(map[string]string{"sentinel.hcl": ""}))
				acctest.Must(env.T, err)
			},
		},
		"follow_symlinks": {A: "true", B: "false", With: policyFolder},
		"revision":        {A: `"1"`, B: `"2"`, Empty: `""`, With: policyFolder},

		"vcs_repo": {
			A: `{ identifier = "acme/a", oauth_token_id = local.oauth }`, B: `{ identifier = "acme/b", github_app_installation_id = local.app }`,
			Field: "attributes.vcs-repo", Value: configuredPolicyRepository, Also: policyRepoFields, MayReplace: true, Alone: true,
			Drift: patchPolicySet(func(*acctest.Env) string { return `{"vcs-repo":null}` }),
		},
		"vcs_repo.identifier": {
			A: `"acme/a"`, B: `"acme/b"`, With: policiesInRepo, Field: "attributes.vcs-repo.identifier", Also: policyRepoFields,
		},
		"vcs_repo.branch": {
			A: `"main"`, B: `"release"`, Empty: `""`, With: policiesInRepo, Field: "attributes.vcs-repo.branch", Also: policySetVersions,
		},
		"vcs_repo.ingress_submodules": {
			A: "true", B: "false", Default: false, With: policiesInRepo, Field: "attributes.vcs-repo.ingress-submodules", Also: policySetVersions,
		},
		"vcs_repo.oauth_token_id": policyConnectionCase("local.oauth", "oauth-token-id", func(env *acctest.Env) string {
			return fmt.Sprintf(`{"vcs-repo":{"github-app-installation-id":%q}}`, env.Sandbox.GitHubAppInstallationID())
		}),
		"vcs_repo.github_app_installation_id": policyConnectionCase("local.app", "github-app-installation-id", func(env *acctest.Env) string {
			return fmt.Sprintf(`{"vcs-repo":{"oauth-token-id":%q}}`, env.Sandbox.OAuthTokenID())
		}),
		"policies_path": {A: `"a"`, B: `"b"`, Empty: `""`, With: policiesInRepo, Field: "attributes.policies-path", Also: policySetVersions},
		"policy_update_patterns": {
			A: `["a/**"]`, B: `["z", "b/*.hcl"]`, Empty: "[]", With: policiesInRepo, Field: "attributes.policy-update-patterns",
		},
		"adopt_existing": clientSide("true", "false"),
	},
})
