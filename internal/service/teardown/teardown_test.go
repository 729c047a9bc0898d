package teardown_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const address = "hcptf_teardown.test"

// stack is a workspace whose code cannot be destroyed without its variable. after orders it.
func stack(name, after string) string {
	return strings.NewReplacer("NAME", name, "AFTER", after).Replace(`
		resource "hcptf_workspace" "NAME" {
		  name                   = "@@NAME"
		  auto_apply_run_trigger = true
		}
		resource "hcptf_variable" "NAME" {
		  workspace_id = hcptf_workspace.NAME.id
		  category     = "terraform"
		  key          = "needed"
		  value        = "yes"
		}
		resource "hcptf_configuration_version" "NAME" {
		  workspace_id = hcptf_workspace.NAME.id
		  files        = { "main.tf" = "variable \"needed\" {}\nresource \"terraform_data\" \"one\" { input = var.needed }" }
		}
		resource "hcptf_teardown" "NAME" {
		  workspace_id = hcptf_workspace.NAME.id
		  depends_on   = [hcptf_variable.NAME, hcptf_configuration_version.NAME, AFTER]
		}
		resource "hcptf_run" "NAME" { workspace_id = hcptf_teardown.NAME.workspace_id }`)
}

func TestAccOneDestroyEmptiesAChainInReverse(t *testing.T) {
	env := acctest.New(t)
	env.Test(resource.TestStep{Config: stack("network", "") + stack("cluster", "hcptf_run.network") + `
		resource "hcptf_run_trigger" "test" {
		  workspace_id  = hcptf_run.cluster.workspace_id
		  sourceable_id = hcptf_run.network.workspace_id
		}`})

	// Safe deletion refuses a workspace that still has resources.
	for _, name := range []string{"network", "cluster"} {
		acctest.Equal(t, name+"'s existence", env.API.Exists(env.API.In("workspaces/"+env.Name(name))), false)
	}
	if env.Sandbox != nil {
		var order []string
		for _, write := range env.Writes() {
			if strings.HasPrefix(write, "POST /api/v2/runs ") {
				order = append(order, regexp.MustCompile(`ws-\w+`).FindString(write))
			}
		}
		if len(order) != 4 || order[0] != order[3] || order[1] != order[2] || order[0] == order[1] {
			t.Errorf("runs were started in %v", order)
		}
	}
}

func filledWorkspace(env *acctest.Env, name string) string {
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
	id := env.RunnableWorkspace(name)
	env.API.QueueRun(id, `{"auto-apply":true}`)
	env.API.AwaitRun(id, "applied")
	return id
}

func teardownOf(workspaceID string) string {
	return fmt.Sprintf(`resource "hcptf_teardown" "test" { workspace_id = %q }`, workspaceID)
}

func TestPlansThatDestroyWarnAndNameTheWorkspace(t *testing.T) {
	const warning = `This plan destroys everything in workspace "new"`
	env := acctest.NewSandbox(t)
	old, current := filledWorkspace(env, "old"), filledWorkspace(env, "new")
	cli := env.CLI()
	env.ExpectNoWrites(func() {
		quiet := cli.Write(teardownOf(old)).TryApply().OK().Output
		quiet += cli.Apply(teardownOf(current)).Planned(map[string]string{address: "update"}).Says(old + " manages is left as it is").Output
		acctest.Equal(t, "a false warning", strings.Contains(quiet, "This plan destroys"), false)
	})
	cli.Plan("-destroy").OK().Says(warning)

	env.Sandbox.ScriptRuns("new", sandbox.RunScript{FailApply: true})
	cli.Write("").TryApply().Fails(warning, `Cannot destroy the resources of workspace "new"`, "The script fails this run")
	cli.TryApply().OK().Planned(map[string]string{address: "delete"})
	env.API.ExpectRuns(current, "applied", "errored", "applied")
	env.API.ExpectRuns(old, "applied")
}

func TestRemovedBlockDestroysNothing(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspace := filledWorkspace(env, "app")
	cli := env.CLI().Write(teardownOf(workspace))
	cli.TryApply().OK()
	cli.Write("removed {\n  from = hcptf_teardown.test\n  lifecycle { destroy = false }\n}\n").TryApply().OK()
	acctest.Equal(t, "resources in state", len(cli.State()), 0)
	acctest.Equal(t, "runs started", env.Count(http.MethodPost, "/runs$"), 0)
}
