package rights

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// deployment uploads code and runs it in a workspace that someone else owns.
const deployment = `
data "hcptf_workspace" "app" { name = "app" }

resource "hcptf_configuration_version" "app" {
  workspace_id = data.hcptf_workspace.app.id
  files        = { "main.tf" = "# $N" }
}

resource "hcptf_teardown" "app" {
  workspace_id = data.hcptf_workspace.app.id
  depends_on   = [hcptf_configuration_version.app]
}

resource "hcptf_run" "app" {
  workspace_id             = data.hcptf_workspace.app.id
  configuration_version_id = hcptf_configuration_version.app.id
  depends_on               = [hcptf_teardown.app]
}`

const withOutputs = `
resource "hcptf_variable" "size" {
  workspace_id = data.hcptf_workspace.app.id
  category     = "terraform"
  key          = "size"
  value        = "$N"
}

data "hcptf_outputs" "app" {
  workspace_id = hcptf_run.app.workspace_id
  depends_on   = [hcptf_run.app]
}

output "address" { value = data.hcptf_outputs.app.values.address }`

const deployerAccess = `{"access":"custom","runs":"apply","variables":"write","state-versions":"read-outputs"}`

func edition(config string, n int) string { return strings.ReplaceAll(config, "$N", fmt.Sprint(n)) }

// estate has a workspace that the token must not need beside the one that it is given.
func estate(t *testing.T) (env *acctest.Env, workspace string) {
	env = acctest.NewSandbox(t)
	env.API.CreateWorkspace("other")
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{Outputs: map[string]sandbox.Output{"address": {Value: `"10.0.0.1"`}}})
	return env, env.API.CreateWorkspace("app")
}

func TestDeployingToOneWorkspace(t *testing.T) {
	for name, flow := range map[string]struct{ access, config string }{
		"write access":          {`{"access":"write"}`, deployment + withOutputs},
		"applying runs alone":   {`{"access":"custom","runs":"apply"}`, deployment},
		"variables and outputs": {deployerAccess, deployment + withOutputs},
	} {
		t.Run(name, func(t *testing.T) {
			env, workspace := estate(t)
			env.Token = env.API.NewRole("deployers", "{}").OnWorkspace(workspace, flow.access).Token
			cli := env.CLI()
			cli.Apply(edition(flow.config, 1))
			cli.Apply(edition(flow.config, 2))
			if strings.Contains(flow.config, "hcptf_outputs") {
				acctest.Equal(t, "the output", cli.Output("address"), "10.0.0.1")
			}
			cli.Destroy().OK()
			env.API.ExpectRuns(workspace, "applied", "applied", "applied")
			env.ExpectNothingDenied()
		})
	}
}

func TestRunningAModuleInOneWorkspace(t *testing.T) {
	env, workspace := estate(t)
	env.Token = env.API.NewRole("deployers", "{}").OnWorkspace(workspace, deployerAccess).Token
	config := fmt.Sprintf(`
resource "hcptf_module" "app" {
  workspace_id    = %q
  source          = "acme/network/cloud"
  inputs          = { size = $N }
  output_names    = ["address"]
  deletion_policy = "destroy"
}`, workspace)
	cli := env.CLI()
	cli.Apply(edition(config, 1))
	cli.Apply(edition(config, 2))
	acctest.Equal(t, "the output", cli.Attribute("hcptf_module.app", "outputs.value.address"), "10.0.0.1")
	cli.Destroy().OK()
	env.API.ExpectRuns(workspace, "applied", "applied", "applied")
	env.ExpectNothingDenied()
}

func TestReviewingWithPlanAccess(t *testing.T) {
	const preview = `
data "hcptf_plan" "app" {
  workspace = "app"
  files     = { "main.tf" = "# $N" }
}`
	for name, flow := range map[string]struct {
		access, config string
		// previews is how many the reviewer makes. Without sight of the variables, it cannot tell that nothing has changed.
		previews int
	}{
		"plan access":         {`{"access":"plan"}`, deployment + withOutputs + preview, 1},
		"queuing plans alone": {`{"access":"custom","runs":"plan"}`, deployment + preview, 2},
	} {
		t.Run(name, func(t *testing.T) {
			env, workspace := estate(t)
			env.Sandbox.ScriptAllRuns(sandbox.RunScript{
				Outputs: map[string]sandbox.Output{"address": {Value: `"10.0.0.1"`}},
				PlanLog: "  # terraform_data.scripted_0 will be created\nPlan: 1 to add, 0 to change, 0 to destroy.\n",
			})
			cli := env.CLI()
			cli.Apply(edition(flow.config, 1))

			env.Token = env.API.NewRole("reviewers", "{}").OnWorkspace(workspace, flow.access).Token
			env.Sandbox.ResetRequests()
			cli.Write(edition(flow.config, 1)).ExpectEmptyPlan()
			cli.Write(edition(flow.config, 2)).Plan().OK().Says(`create +terraform_data\.scripted_0`)
			previewed := []string{"planned_and_finished"}
			env.API.ExpectRuns(workspace, slices.Concat(previewed, []string{"applied"}, slices.Repeat(previewed, flow.previews))...)
			env.ExpectNothingDenied()
		})
	}
}

func TestAdministeringOneWorkspace(t *testing.T) {
	env, workspace := estate(t)
	upstream := env.API.CreateWorkspace("upstream")
	readers := env.API.Create(env.API.In("teams"), "teams", `{"name":"readers","visibility":"organization"}`).ID()
	env.API.CreateRunTask("scan")
	env.Token = env.API.NewRole("admins", "{}").OnWorkspace(workspace, `{"access":"admin"}`).OnWorkspace(upstream, `{"access":"read"}`).Token
	config := fmt.Sprintf(`
import {
  to = hcptf_workspace.app
  id = "sandbox/app"
}

resource "hcptf_workspace" "app" {
  name        = "app"
  description = "$N"
  tags        = { edition = "$N" }
}

data "hcptf_team" "readers" { name = "readers" }
data "hcptf_run_task" "scan" { name = "scan" }

resource "hcptf_team_access" "readers" {
  workspace_id = hcptf_workspace.app.id
  team_id      = data.hcptf_team.readers.id
  access       = ["read", "plan"][$N - 1]
}

resource "hcptf_workspace_run_task" "scan" {
  workspace_id      = hcptf_workspace.app.id
  task_id           = data.hcptf_run_task.scan.id
  enforcement_level = "advisory"
}

resource "hcptf_notification_configuration" "mail" {
  workspace_id     = hcptf_workspace.app.id
  name             = "mail $N"
  destination_type = "email"
}

resource "hcptf_run_trigger" "upstream" {
  workspace_id  = hcptf_workspace.app.id
  sourceable_id = %[1]q
}

resource "hcptf_remote_state_consumer" "upstream" {
  workspace_id = hcptf_workspace.app.id
  consumer_id  = %[1]q
}`, upstream)
	cli := env.CLI()
	cli.Apply(edition(config, 1))
	cli.Apply(edition(config, 2))
	env.API.Expect("workspaces/"+workspace, map[string]string{"attributes.description": "2"})
	env.API.Expect("team-workspaces/"+cli.ID("hcptf_team_access.readers"), map[string]string{
		"attributes.access": "plan", "relationships.team.data.id": readers,
	})
	cli.Destroy().OK()
	acctest.Equal(t, "the workspace is left", env.API.Exists("workspaces/"+workspace), false)
	env.ExpectNothingDenied()
}
