package registry_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const (
	moduleType = "hcptf_registry_module"
	module     = moduleType + ".test"
)

var code = map[string]string{"main.tf": `variable "size" {}`}

func TestModuleKeepsItsVersionsThroughEveryChange(t *testing.T) {
	env := acctest.NewSandbox(t)
	repository := acctest.NewRepository(t)
	repository.Commit(code)
	repository.Git("tag", "v1.0.0")
	repository.Git("tag", "v1.1.0")
	acctest.Must(t, env.Sandbox.AddGitRepository("acme/terraform-aws-network", repository.Dir))
	env.Sandbox.AddRepository("acme/terraform-aws-renamed", code)
	path, cli := env.API.RegistryModulePath("network"), env.CLI()
	config := func(repository, rest string) string {
		return fmt.Sprintf("resource %q \"test\" {\n vcs_repo = {\n%s\n}\n%s\n}\n", moduleType, repository, rest)
	}
	const connection = "identifier = %q\n %s = %q\n"
	byToken := fmt.Sprintf(connection, "acme/terraform-aws-network", "oauth_token_id", env.Sandbox.OAuthTokenID())
	byApp := fmt.Sprintf(connection, "acme/terraform-aws-renamed", "github_app_installation_id", env.Sandbox.GitHubAppInstallationID())
	update := map[string]string{module: "update"}

	// A for_each key must be known during the plan.
	cli.Apply(config(byToken, "") + `resource "terraform_data" "keyed" {
		for_each = toset(["${hcptf_registry_module.test.module_provider}/${hcptf_registry_module.test.name}"])
	}`).Planned(map[string]string{module: "create", `terraform_data.keyed["aws/network"]`: "create"})
	acctest.Equal(t, "the source", cli.Attribute(module, "source"), env.Hostname+"/sandbox/network/aws")
	env.API.AwaitModuleVersions("network", 2)
	id := cli.ID(module)

	cli.Apply(config(byToken+`branch = "main"`, "test_config = { tests_enabled = true }"))
	env.API.Expect(path, map[string]string{"attributes.publishing-mechanism": "branch", "attributes.test-config.tests-enabled": "true"})

	// Deleting the connection takes the repository from the module.
	env.API.Delete("oauth-tokens/" + env.Sandbox.OAuthTokenID())
	cli.Apply(config(byApp+`branch = "main"`, "test_config = { tests_enabled = true }")).Planned(update)
	env.API.Expect(path, map[string]string{
		"attributes.vcs-repo.identifier": "acme/terraform-aws-renamed", "attributes.test-config.tests-enabled": "true",
	})

	cli.Apply(config(byApp+"tags = true\n branch = \"\"", `name = "Network"`)).Planned(update)
	env.API.Expect(path, map[string]string{
		"id": id, "attributes.publishing-mechanism": "git_tag", "attributes.test-config.tests-enabled": "false",
	})
	env.API.AwaitModuleVersions("network", 2)

	cli.Write(config(byApp, `name = "other"`)).Plan().OK().Says(`Replacing registry module "Network/aws" destroys 2 published versions`)
	cli.Write("").TryApply().OK().Says("Deleting .* destroys 2 published versions", "1.1.0, 1.0.0", "destroy = false")
	acctest.Equal(t, "the module's existence", env.API.Exists(path), false)
}

func TestNoCodeModuleWaitsForItsVersion(t *testing.T) {
	env := acctest.NewSandbox(t, func(options *sandbox.Options) { options.ProcessingDelay = 100 * time.Millisecond })
	env.Sandbox.AddRepository("acme/modules", code)
	cli := env.CLI()
	cli.Apply(fmt.Sprintf(`
		resource "hcptf_registry_module" "test" {
		  for_each        = toset(["pinned", "unpinned"])
		  name            = each.key
		  module_provider = "aws"
		  initial_version = "1.2.0"
		  vcs_repo        = { identifier = "acme/modules", oauth_token_id = %q, branch = "main" }
		}
		resource "hcptf_no_code_module" "test" {
		  for_each         = hcptf_registry_module.test
		  registry_module  = each.value.id
		  version_pin      = each.key == "pinned" ? "1.2.0" : null
		  variable_options = [{ name = "size", type = "string", options = ["s"] }, { name = "owner", type = "string" }]
		}
		data "hcptf_registry_module" "test" {
		  name            = "pinned"
		  module_provider = "aws"
		  depends_on      = [hcptf_no_code_module.test]
		}`, env.Sandbox.OAuthTokenID()))
	id := cli.ID(`hcptf_no_code_module.test["pinned"]`)
	for _, id := range []string{id, cli.ID(`hcptf_no_code_module.test["unpinned"]`)} {
		env.API.Expect("no-code-modules/"+id, map[string]string{"attributes.version-pin": "1.2.0", "attributes.enabled": "true"})
	}
	for name, want := range map[string]string{
		"no_code_module_id": id, "no_code_module_source": "private/sandbox/pinned/aws", "no_code": "true", "vcs_repo.branch": "main",
		"version_statuses.0.version": "1.2.0", "status": "setup_complete", "permissions.can_delete": "true", "namespace": "sandbox",
	} {
		acctest.Equal(t, name, cli.Attribute("data."+module, name), want)
	}

	// The order of the variables is the server's to choose.
	env.API.Do(http.MethodPatch, "no-code-modules/"+id, `{"data":{"type":"no-code-modules","relationships":{"variable-options":{"data":[
		{"type":"variable-options","attributes":{"variable-name":"owner","variable-type":"string"}},
		{"type":"variable-options","attributes":{"variable-name":"size","variable-type":"string","options":["s"]}}]}}}}`)
	cli.ExpectEmptyPlan()
}

func TestConnectionThatTheServerIgnoresIsAnError(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.API.PublishModule("network", "1.0.0")
	_, unchanged := env.API.Try(http.MethodGet, env.API.RegistryModulePath("network"), "")
	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPatch, Status: http.StatusOK, Body: acctest.JSON(unchanged)})
	env.CLI().Write(fmt.Sprintf(`resource "hcptf_registry_module" "test" {
		adopt_existing = true
		vcs_repo       = { identifier = "moved/terraform-aws-network", oauth_token_id = %q, branch = "main" }
	}`, env.Sandbox.OAuthTokenID())).TryApply().Fails("did not keep vcs_repo.identifier")
}

func TestInvalidModules(t *testing.T) {
	const (
		named      = "name = \"a\"\n module_provider = \"aws\"\n"
		repository = `vcs_repo = { identifier = "acme/terraform-aws-a", oauth_token_id = "ot-1"`
	)
	env := acctest.NewSandbox(t)
	env.ExpectInvalid(moduleType, map[string]string{
		`name = "a"`: "Missing module_provider",
		"name = \"a-\"\n module_provider = \"AWS\"":               "Invalid name",
		named + `registry_name = "public"`:                        "Missing namespace",
		named + `initial_version = "v1"`:                          "Invalid initial_version",
		named + `test_config = { agent_pool_id = "apool-1" }`:     "Set both",
		`vcs_repo = { identifier = "acme/terraform-aws-a" }`:      "exactly one",
		repository + `, tags = true, branch = "main" }`:           "either from tags or from a branch",
		repository + ", tags = false }":                           "either from tags or from a branch",
		repository + "}\n test_config = { tests_enabled = true }": "Set vcs_repo.branch",
		repository + "}\n registry_name = \"public\"":             "Remove vcs_repo",
	})
	env.ExpectInvalid(moduleType, map[string]string{
		named + `namespace = "acme"`:                                          "the namespace is the organization",
		`vcs_repo = { identifier = "acme/modules", oauth_token_id = "ot-1" }`: "not named terraform-PROVIDER-NAME. Set name",
	})
	env.ExpectInvalid("hcptf_no_code_module", map[string]string{
		"registry_module = \"mod-1\"\n variable_options = [{ name = \"a\" }]": "Missing type",
		`registry_module = "network"`:                                         "not a name",
		"registry_module = \"mod-1\"\n version_pin = \"~> 1\"":                "one version",
		`registry_module = "mod-1"
		variable_options = [{ name = "a", type = "string" }, { name = "a", type = "number" }]`: "given twice",
	})
}
