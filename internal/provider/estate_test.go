package provider_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const smallEstateSize = 6

// smallEstate is the benchmark's estate, with a run task too.
const smallEstate = `
	variable "bulk" { default = true }
	locals { size = %d }
	data "hcptf_project" "this" {
	  count = local.size
	  name  = "platform"
	}
	data "hcptf_variable_set" "this" {
	  count = local.size
	  name  = "credentials"
	}
	data "hcptf_team" "this" {
	  count = 2 * local.size
	  name  = "team${floor(count.index / local.size)}"
	}
	resource "hcptf_workspace" "this" {
	  count      = local.size
	  name       = "estate${count.index}"
	  project_id = data.hcptf_project.this[count.index].id
	  tags       = { tier = "app" }
	}
	resource "hcptf_variable" "this" {
	  count        = local.size
	  workspace_id = hcptf_workspace.this[count.index].id
	  category     = "env"
	  key          = "key"
	}
	resource "hcptf_team_access" "this" {
	  count        = 2 * local.size
	  workspace_id = hcptf_workspace.this[count.index %% local.size].id
	  team_id      = data.hcptf_team.this[count.index].id
	  access       = "read"
	}
	resource "hcptf_workspace_variable_set" "this" {
	  count           = local.size
	  workspace_id    = hcptf_workspace.this[count.index].id
	  variable_set_id = data.hcptf_variable_set.this[count.index].id
	}
	resource "hcptf_notification_configuration" "this" {
	  count            = local.size
	  workspace_id     = hcptf_workspace.this[count.index].id
	  name             = "failures"
	  destination_type = "email"
	}
	resource "hcptf_workspace_run_task" "this" {
	  count             = local.size
	  workspace_id      = hcptf_workspace.this[count.index].id
	  task_id           = %q
	  enforcement_level = "advisory"
	  stages            = ["pre_plan", "post_plan"]
	}
	resource "hcptf_run_trigger" "this" {
	  for_each      = { for n in range(local.size) : n => n if n %% 3 != 0 }
	  workspace_id  = hcptf_workspace.this[each.value].id
	  sourceable_id = hcptf_workspace.this[each.value - each.value %% 3].id
	}`

func TestRequestsToPlanAnEstate(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.ProviderArguments = "bulk_refresh = var.bulk"
	env.API.CreateNamed("projects", "platform")
	env.API.CreateNamed("varsets", "credentials")
	env.API.CreateNamed("teams", "team0")
	env.API.CreateNamed("teams", "team1")
	cli := env.CLI().Write(fmt.Sprintf(smallEstate, smallEstateSize, env.API.CreateRunTask("scanner")))
	cli.TryApply().OK()

	env.Sandbox.ResetRequests()
	cli.ExpectEmptyPlan()
	// With 60 workspaces, that is 60 grant lists, 60 notification lists, 20 trigger lists, and under 20 requests for the rest.
	for path, most := range map[string]int{
		"/projects": 1, "/teams": 2, "/varsets": 2, "/tasks": 1, "/run-triggers": smallEstateSize / 3,
		"/team-workspaces": smallEstateSize + 2, "/notification-configurations": smallEstateSize,
		"": 2*smallEstateSize + smallEstateSize/3 + 16,
	} {
		if got := env.Count(http.MethodGet, path); got > most {
			t.Errorf("the plan sent %d requests for %q, want at most %d", got, path, most)
		}
	}

	state := cli.State()
	env.API.Delete("run-triggers/" + state[`hcptf_run_trigger.this["1"]`].ID())
	env.API.Delete("team-workspaces/" + state["hcptf_team_access.this[0]"].ID())
	env.API.Patch("team-workspaces/"+state["hcptf_team_access.this[7]"].ID(), "team-workspaces", `{"access":"admin"}`)
	task := state["hcptf_workspace_run_task.this[2]"]
	env.API.Patch("workspaces/"+task.Text("workspace_id")+"/tasks/"+task.ID(), "workspace-tasks", `{"enforcement-level":"mandatory"}`)
	env.Sandbox.SetQuirks(sandbox.Quirks{ListsAccessOfTeam: true})
	plan := func(bulk bool) string {
		env.Sandbox.ResetRequests()
		cli.Plan("-out=plan", fmt.Sprint("-var=bulk=", bulk)).OK()
		var shown acctest.Object
		acctest.Must(t, json.Unmarshal([]byte(cli.Run("show", "-json", "plan").OK().Raw), &shown))
		return shown.Text("resource_changes") + shown.Text("prior_state")
	}
	single := plan(false)
	// Each deleted object takes a list, to show that the token could have seen it.
	acctest.Equal(t, "the lists without bulk refresh", env.Count(http.MethodGet, "/(team-workspaces|run-triggers|tasks)$"), 2)
	acctest.Equal(t, "the project's lookups without bulk refresh", env.Count(http.MethodGet, "/projects$"), smallEstateSize)
	acctest.Equal(t, "the changes", strings.Count(single, `"actions":["create"]`)+strings.Count(single, `"actions":["update"]`), 4)
	acctest.Equal(t, "the plan with bulk refresh", plan(true), single)
}
