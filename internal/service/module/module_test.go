package module_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

const address = "hcptf_module.test"

var planUpdate = map[string]string{address: "update"}

const echoModule = `
variable "text" {}
variable "zones" {}
variable "nested" {}
variable "password" {}
resource "terraform_data" "zone" { for_each = var.zones }
output "ids" { value = join(",", [for zone in terraform_data.zone : zone.id]) }
output "echo" { value = { text = var.text, zones = var.zones, nested = var.nested } }
output "login" { value = "admin:${var.password}" }
`

func TestAccModule(t *testing.T) {
	env := acctest.New(t)
	dir := t.TempDir()
	acctest.WriteFiles(t, dir, map[string]string{"echo.tf": echoModule})
	config := func(name string) string {
		return fmt.Sprintf(`
			resource "hcptf_workspace" "test" {
			  name              = "@@module"
			  working_directory = "infra/live"
			}
			resource "hcptf_variable" "password" {
			  workspace_id = hcptf_workspace.test.id
			  category     = "terraform"
			  key          = "password"
			  value        = "hunter2"
			  sensitive    = true
			}
			locals {
			  inputs = {
			    text   = "$${file(\"x\")} %%%%{ if true } \\ \"\n東京"
			    zones  = toset(["b", "a"])
			    nested = { "for" = 9007199254740993, "$${key}\n\"" = [true, null], list = tolist([1.5]), map = tomap({ a = "b" }) }
			  }
			}
			resource "hcptf_module" "test" {
			  workspace_id           = hcptf_workspace.test.id
			  name                   = %q
			  source                 = "./echo"
			  extra_files            = { "echo/main.tf" = file("%s/echo.tf") }
			  inputs                 = local.inputs
			  workspace_variables    = [hcptf_variable.password.key]
			  output_names           = ["echo", "ids"]
			  sensitive_output_names = ["login"]
			  deletion_policy        = "destroy"
			}
			output "same" { value = hcptf_module.test.outputs.echo == local.inputs }`, name, dir)
	}
	var ids string
	keepsResources := resource.TestCheckResourceAttrWith(address, "outputs.ids", func(now string) error {
		if ids != "" && now != ids {
			return fmt.Errorf("the resources were recreated: %s, then %s", ids, now)
		}
		ids = now
		return nil
	})

	// The closing destroy succeeds only if the module empties the workspace.
	env.Test(
		resource.TestStep{Config: config("this"), Check: resource.ComposeTestCheckFunc(
			resource.TestCheckOutput("same", "true"),
			resource.TestCheckResourceAttr(address, "outputs.%", "2"),
			resource.TestCheckResourceAttr(address, "sensitive_outputs.login", "admin:hunter2"),
			resource.TestCheckResourceAttr(address, "status", "applied"),
			keepsResources,
		)},
		resource.TestStep{Config: config("renamed"), Check: keepsResources, ConfigPlanChecks: resource.ConfigPlanChecks{
			PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(address, plancheck.ResourceActionUpdate)},
		}},
	)
}

func TestANewCommitRunsOnce(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspace, repo := env.API.CreateWorkspace("app"), acctest.NewRepository(t)
	release := func(n int) {
		repo.Commit(map[string]string{"net/main.tf": fmt.Sprintf(`output "release" { value = %d }`, n)})
	}
	config := fmt.Sprintf(`
		data "hcptf_git_revision" "main" { source = "git::%s//net?ref=main&depth=1" }
		resource "hcptf_module" "test" {
		  workspace_id = %q
		  source       = data.hcptf_git_revision.main.pinned_source
		  output_names = ["release"]
		}`, repo.URL(), workspace)
	cli := env.CLI()
	release(1)
	cli.Apply(config)

	// The run gets the commit that was planned, not one that is pushed in between.
	release(2)
	cli.Plan("-out=saved").OK().Planned(planUpdate)
	release(3)
	cli.Run("apply", "saved").OK()
	acctest.Equal(t, "the release", cli.Attribute(address, "outputs.value.release"), "2")
	acctest.Equal(t, "runs", len(env.API.Runs(workspace)), 2)
	cli.Plan().OK().Planned(planUpdate)

	env.ExpectOnlyNotes(func() { cli.Destroy().OK() })
}

func TestBadArgumentsAreRefusedAtPlanTime(t *testing.T) {
	const workspace, registry = "workspace_id = \"ws-1\"\n", "workspace_id = \"ws-1\"\nsource = \"acme/net/aws\"\n"
	acctest.NewSandbox(t).ExpectInvalid("hcptf_module", map[string]string{
		registry + `inputs = ["a"]`:                                           "must be an object",
		registry + `inputs = { "a b" = 1 }`:                                   `"a b" cannot be the name`,
		registry + `inputs = { source = "elsewhere" }`:                        `"source" is reserved`,
		registry + `workspace_variables = ["count"]`:                          `"count" is reserved`,
		registry + "inputs = { a = 1 }\nworkspace_variables = [\"a\"]":        "in inputs too",
		registry + "output_names = [\"a\"]\nsensitive_output_names = [\"a\"]": "in output_names too",
		registry + `output_names = ["a.b"]`:                                   "must be a Terraform name",
		registry + `name = "1st"`:                                             "must be a Terraform name",
		registry + `extra_files = { "hcptf_module.tf" = "" }`:                 "is the generated file",
		registry + `extra_files = { "../x.tf" = "" }`:                         "must be relative",
		registry + "wait = false\nretries = 1":                                "needs wait = true",
		workspace + `source = "./net"`:                                        "cannot see",
		workspace + "source = \"github.com/acme/net\"\nversion = \"1.0.0\"":   "Only a registry source",
	})
}
