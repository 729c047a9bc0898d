package variableset_test

import (
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func TestRunHonoursThePrecedenceOfSets(t *testing.T) {
	cli := acctest.NewSandbox(t).CLI()
	cli.Write(`
		locals {
		  # Each key is named for the source that should win it, and each value for its source.
		  keys_by_set = {
		    global    = ["global", "project", "attached", "workspace", "priority"]
		    project   = ["project", "attached", "workspace", "priority"]
		    attached  = ["attached", "workspace", "priority"]
		    later     = ["attached"]
		    priority  = ["priority"]
		    elsewhere = ["global"]
		  }
		  keys = local.keys_by_set.global
		}
		resource "hcptf_project" "test" { name = "payments" }
		resource "hcptf_workspace" "test" {
		  name       = "app"
		  project_id = hcptf_project.test.id
		}
		resource "hcptf_variable_set" "all" {
		  for_each = local.keys_by_set
		  name     = each.key
		  global   = each.key == "global"
		  priority = each.key == "priority"
		}
		resource "hcptf_project_variable_set" "all" {
		  for_each        = toset(["project", "priority"])
		  project_id      = hcptf_project.test.id
		  variable_set_id = hcptf_variable_set.all[each.key].id
		}
		resource "hcptf_workspace_variable_set" "all" {
		  for_each        = toset(["attached", "later"])
		  workspace_id    = hcptf_workspace.test.id
		  variable_set_id = hcptf_variable_set.all[each.key].id
		}
		resource "hcptf_variable" "in_set" {
		  for_each        = merge([for set, keys in local.keys_by_set : { for key in keys : "${set}/${key}" => { set = set, key = key } }]...)
		  variable_set_id = hcptf_variable_set.all[each.value.set].id
		  category        = "terraform"
		  key             = each.value.key
		  value           = each.value.set
		}
		resource "hcptf_variable" "in_workspace" {
		  for_each     = toset(["workspace", "priority"])
		  workspace_id = hcptf_workspace.test.id
		  category     = "terraform"
		  key          = each.key
		  value        = "workspace"
		}
		resource "hcptf_configuration_version" "test" {
		  workspace_id = hcptf_workspace.test.id
		  files        = { for key in local.keys : "${key}.tf" => "variable \"${key}\" {}\noutput \"${key}\" { value = var.${key} }\n" }
		}
		resource "hcptf_run" "test" {
		  workspace_id             = hcptf_workspace.test.id
		  configuration_version_id = hcptf_configuration_version.test.id
		  depends_on = [hcptf_variable.in_set, hcptf_variable.in_workspace, hcptf_project_variable_set.all, hcptf_workspace_variable_set.all]
		}
		output "winners" { value = hcptf_run.test.outputs }`).TryApply().OK()

	acctest.Equal(t, "what the run saw", cli.Output("winners"),
		`{"attached":"attached","global":"global","priority":"priority","project":"project","workspace":"workspace"}`)
}
