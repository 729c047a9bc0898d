package consistency

import (
	"fmt"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(subject{
	Type: "hcptf_workspace_run_task",
	Setup: func(env *acctest.Env) string {
		// A workspace takes a task once, so each instance has its own.
		tasks := acctest.Object{}
		for name := range strings.FieldsSeq("workspace_id task_id enforcement_level stages adopt_existing other") {
			tasks[name] = env.API.CreateRunTask(name)
		}
		return locals(env, "workspace", "workspaces") + fmt.Sprintf("locals {\n  tasks = %s\n}\n", acctest.JSON(tasks))
	},
	Base: map[string]string{"workspace_id": "local.workspace_a", "task_id": `local.tasks["$N"]`, "enforcement_level": `"advisory"`},
	Path: func(state acctest.Object) string {
		return "workspaces/" + state.Text("workspace_id") + "/tasks/" + state.ID()
	},
	Args: map[string]argument{
		"workspace_id":      {A: "local.workspace_a", B: "local.workspace_b", Field: "relationships.workspace", Replaces: true, Alone: true},
		"task_id":           {A: `local.tasks["$N"]`, B: `local.tasks["other"]`, Field: "relationships.task", Replaces: true, Alone: true},
		"enforcement_level": {A: `"advisory"`, B: `"mandatory"`, Field: "attributes.enforcement-level"},
		"adopt_existing":    {A: "true", B: "false", Alone: true},
		"stages": {
			A: `["pre_plan"]`, B: `["post_apply", "post_plan"]`, Default: []string{"post_plan"},
			Field: "attributes.stages", Also: []string{"attributes.stage"},
		},
	},
})
