package runtask_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const (
	typeName = "hcptf_workspace_run_task"
	address  = typeName + ".test"
)

func TestWorkspaceRunTask(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.API.CreateRunTask("scanner-2")
	workspaceID, taskID := env.API.CreateWorkspace("app"), env.API.CreateRunTask("scanner")
	config := func(stages string) string {
		return fmt.Sprintf(`
			data "hcptf_run_task" "test" { name = "scanner" }
			resource "hcptf_workspace_run_task" "test" {
			  workspace_id      = %q
			  task_id           = data.hcptf_run_task.test.id
			  enforcement_level = "mandatory"
			  stages            = %s
			}`, workspaceID, stages)
	}
	cli := env.CLI()

	cli.Write(config(`["pre_plan", "pre_apply"]`)).TryApply().OK()
	id := cli.ID(address)
	path := "workspaces/" + workspaceID + "/tasks/" + id
	env.API.Expect(path, map[string]string{"relationships.task.data.id": taskID, "attributes.stages": `["pre_plan","pre_apply"]`})
	acctest.Equal(t, "enabled", cli.Attribute("data.hcptf_run_task.test", "enabled"), "true")

	env.API.Patch(path, "workspace-tasks", `{"stages":["pre_apply","pre_plan"]}`)
	cli.ExpectEmptyPlan()
	env.ExpectNoWrites(func() { cli.Write(config(`["pre_apply", "pre_plan"]`)).TryApply().OK() })

	env.ExpectImport(typeName, workspaceID+"/"+id, "sandbox/app/scanner", fmt.Sprintf(`{ id = %q, workspace_id = %q }`, id, workspaceID))
	env.ExpectBadImport(typeName, "sandbox/app/scanner-2", "is not attached", "ws-ID/wstask-ID ORGANIZATION/WORKSPACE/TASK")

	// An older server knows only one stage, under another name.
	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPatch, Status: http.StatusOK, Body: fmt.Sprintf(
		`{"data":{"id":%q,"type":"workspace-tasks","attributes":{"enforcement-level":"mandatory","stage":"post_plan"}}}`, id)})
	cli.Write(config(`["post_apply"]`)).TryApply().Fails(`stages is \["post_plan"\] instead of \["post_apply"\]`)
}

func TestInvalidWorkspaceRunTask(t *testing.T) {
	const base = "workspace_id = \"ws-1\"\n task_id = \"task-1\"\n enforcement_level = \"advisory\"\n"
	acctest.NewSandbox(t).ExpectInvalid(typeName, map[string]string{
		base + `stages = []`:                       "at least 1",
		base + `stages = ["plan"]`:                 "must be one of",
		base + `stages = ["pre_plan", "pre_plan"]`: "[Dd]uplicate",
	})
}

func TestServerThatKnowsOnlyOneStage(t *testing.T) {
	env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{SingleRunTaskStage: true}))
	workspaceID, taskID, cli := env.API.CreateWorkspace("app"), env.API.CreateRunTask("scanner"), env.CLI()
	apply := func(stages string) acctest.Result {
		return cli.Write(fmt.Sprintf(`
			resource "hcptf_workspace_run_task" "test" {
			  workspace_id      = %q
			  task_id           = %q
			  enforcement_level = "advisory"
			  stages            = %s
			}`, workspaceID, taskID, stages)).TryApply()
	}
	for _, stage := range []string{"pre_plan", "pre_apply"} {
		apply(fmt.Sprintf("[%q]", stage)).OK()
		env.API.Expect("workspaces/"+workspaceID+"/tasks/"+cli.ID(address), map[string]string{"attributes.stage": stage})
	}
	apply(`["pre_plan", "post_plan"]`).Fails("did not keep stages")
}
