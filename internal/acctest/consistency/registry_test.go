package consistency

import (
	"fmt"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func registryPath(collection string, names ...string) func(acctest.Object) string {
	return func(state acctest.Object) string {
		path := "organizations/" + state.Text("organization") + "/" + collection
		for _, name := range append([]string{"registry_name", "namespace", "name"}, names...) {
			path += "/" + state.Text(name)
		}
		return path
	}
}

var registryModulePath = registryPath("registry-modules", "module_provider")

// withRegistryAddress adds the cases that modules and providers share.
func withRegistryAddress(cases map[string]argument) map[string]argument {
	cases["organization"] = organizationCase
	cases["adopt_existing"] = argument{A: "true", B: "false", Alone: true}
	cases["name"] = argument{A: `"$N-a"`, B: `"$N-b"`, Field: "attributes.name", Replaces: true, Required: true, Alone: true}
	cases["registry_name"] = argument{
		A: `"private"`, B: `"public"`, Default: "private", Field: "attributes.registry-name", Replaces: true, Alone: true,
		Together: map[string]string{"namespace": `element(["", "sandbox", "acme"], $V)`},
	}
	cases["namespace"] = argument{
		A: `"acme"`, B: `"hashicorp"`, Field: "attributes.namespace", Replaces: true, Required: true,
		With: map[string]string{"registry_name": `"public"`},
	}
	return cases
}

func prepareRegistry(env *acctest.Env) string {
	env.Sandbox.CreateOrganization("other")
	env.Sandbox.AddRepository("acme/a", map[string]string{"main.tf": ""})
	env.Sandbox.AddRepository("acme/b", map[string]string{"main.tf": ""})
	return locals(env, "pool", "agent-pools") +
		fmt.Sprintf("locals {\n  oauth = %q\n  app = %q\n}\n", env.Sandbox.OAuthTokenID(), env.Sandbox.GitHubAppInstallationID())
}

func patchRegistryModule(attributes func(*acctest.Env) string) func(*acctest.Env, acctest.Object) {
	return func(env *acctest.Env, state acctest.Object) {
		env.API.Patch(registryModulePath(state), "registry-modules", attributes(env))
	}
}

var moduleTestsOff = patchRegistryModule(func(*acctest.Env) string {
	return `{"test-config":{"tests-enabled":false,"agent-execution-mode":"remote"}}`
})

// inSnakeCase shows some members of a server's object as state does. Those in blanks are never null there.
func inSnakeCase(server acctest.Object, field, names, blanks string) any {
	if server.At(field) == nil {
		return nil
	}
	object := map[string]any{}
	for name := range strings.FieldsSeq(names) {
		object[name] = server.At(field + "." + strings.ReplaceAll(name, "_", "-"))
	}
	for name := range strings.FieldsSeq(blanks) {
		object[name] = server.Text(field + "." + strings.ReplaceAll(name, "_", "-"))
	}
	return object
}

var (
	moduleIngestion  = []string{"attributes.status", "attributes.version-statuses"}
	modulePublishing = []string{"attributes.vcs-repo", "attributes.publishing-mechanism"}
	moduleOnBranch   = map[string]string{"vcs_repo.branch": `"main"`}
	moduleTests      = []string{"attributes.test-config"}
)

var _ = register(subject{
	Type: "hcptf_registry_module", Setup: prepareRegistry, Path: registryModulePath, Volatile: moduleIngestion,
	Base: map[string]string{"name": `"$N"`, "module_provider": `"aws"`},
	Args: withRegistryAddress(map[string]argument{
		"module_provider": {A: `"aws"`, B: `"google"`, Field: "attributes.provider", Replaces: true, Required: true, Alone: true},
		"vcs_repo": {
			A:     `{ identifier = "acme/a", oauth_token_id = local.oauth }`,
			B:     `{ identifier = "acme/b", github_app_installation_id = local.app, branch = "main", source_directory = "." }`,
			Field: "attributes.vcs-repo", Also: modulePublishing, MayReplace: true, NeverUnknown: true, Alone: true,
			Value: func(server acctest.Object) any {
				return inSnakeCase(server, "attributes.vcs-repo", "identifier display_identifier oauth_token_id github_app_installation_id tags",
					"branch source_directory tag_prefix")
			},
			Drift: patchRegistryModule(func(*acctest.Env) string { return `{"vcs-repo":{"identifier":"acme/a","tags":true}}` }),
		},
	}),
}, subject{
	Type: "hcptf_registry_module", Variant: "repository", Setup: prepareRegistry, Path: registryModulePath, Volatile: moduleIngestion,
	Base: map[string]string{
		"name": `"$N"`, "module_provider": `"aws"`, "vcs_repo.identifier": `"acme/a"`, "vcs_repo.oauth_token_id": "local.oauth",
	},
	Args: map[string]argument{
		"initial_version":     {A: `"1.0.0"`, B: `"2.0.0"`, Empty: `""`},
		"vcs_repo.identifier": {A: `"acme/a"`, B: `"acme/b"`, Field: "attributes.vcs-repo.identifier", Also: modulePublishing},
		"vcs_repo.display_identifier": {
			A: `"acme/first"`, B: `"acme/second"`, Field: "attributes.vcs-repo.display-identifier", Unmanaged: true, Alone: true,
		},
		"vcs_repo.oauth_token_id": {
			A: "local.oauth", B: "local.oauth", Required: true, Field: "attributes.vcs-repo.oauth-token-id",
			Drift: patchRegistryModule(func(env *acctest.Env) string {
				return fmt.Sprintf(`{"vcs-repo":{"github-app-installation-id":%q}}`, env.Sandbox.GitHubAppInstallationID())
			}),
		},
		"vcs_repo.github_app_installation_id": {
			A: "local.app", B: "local.app", Field: "attributes.vcs-repo.github-app-installation-id", Required: true,
			With: map[string]string{"vcs_repo.oauth_token_id": "null"},
			Drift: patchRegistryModule(func(env *acctest.Env) string {
				return fmt.Sprintf(`{"vcs-repo":{"oauth-token-id":%q}}`, env.Sandbox.OAuthTokenID())
			}),
		},
		"vcs_repo.branch": {A: `"main"`, B: `"next"`, Empty: `""`, Field: "attributes.vcs-repo.branch", Also: modulePublishing},
		"vcs_repo.tags": {
			A: "true", B: "false", Default: true, Field: "attributes.vcs-repo.tags", Also: modulePublishing, Alone: true,
			Together: map[string]string{"vcs_repo.branch": `element(["", "", "main"], $V)`},
		},
		"vcs_repo.source_directory": {A: `"a"`, B: `"b/c"`, Empty: `""`, Field: "attributes.vcs-repo.source-directory"},
		"vcs_repo.tag_prefix":       {A: `"a/"`, B: `"b-"`, Empty: `""`, Field: "attributes.vcs-repo.tag-prefix"},
		"test_config": {
			A: `{ tests_enabled = true }`, B: `{ agent_execution_mode = "agent", agent_pool_id = local.pool_a }`, Empty: "{}",
			With: moduleOnBranch, Field: "attributes.test-config", Drift: moduleTestsOff,
			Default: map[string]any{"tests_enabled": false, "agent_execution_mode": "remote", "agent_pool_id": nil},
			Value: func(server acctest.Object) any {
				return inSnakeCase(server, "attributes.test-config", "tests_enabled agent_execution_mode agent_pool_id", "")
			},
		},
		"test_config.tests_enabled": {A: "true", B: "false", Default: false, With: moduleOnBranch, Field: "attributes.test-config.tests-enabled"},
		"test_config.agent_execution_mode": {
			A: `"remote"`, B: `"agent"`, Default: "remote", With: moduleOnBranch,
			Together: map[string]string{"test_config.agent_pool_id": `element(["", "", local.pool_a], $V)`},
			Field:    "attributes.test-config.agent-execution-mode", Also: moduleTests,
		},
		"test_config.agent_pool_id": {
			A: "local.pool_a", B: "local.pool_b", Empty: `""`, With: moduleOnBranch,
			Together: map[string]string{"test_config.agent_execution_mode": `"agent"`},
			Field:    "attributes.test-config.agent-pool-id", Also: moduleTests,
		},
	},
}, subject{
	Type: "hcptf_registry_provider", Setup: prepareRegistry, Path: registryPath("registry-providers"),
	Base: map[string]string{"name": `"$N"`}, Args: withRegistryAddress(map[string]argument{}),
})
