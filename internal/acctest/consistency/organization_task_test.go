package consistency

import (
	"fmt"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(
	subject{
		Type: "hcptf_organization_run_task",
		Setup: func(env *acctest.Env) string {
			env.Sandbox.CreateOrganization("other")
			return locals(env, "pool", "agent-pools") + fmt.Sprintf("locals {\n  hook = %q\n}\n", env.Receiver(nil))
		},
		Base: map[string]string{"name": `"$N"`, "url": "local.hook"},
		Path: byID("tasks"),
		Args: hiddenSecretCases(map[string]argument{
			"organization":   organizationCase,
			"name":           {A: `"$N-one"`, B: `"$N-two"`, Field: "attributes.name"},
			"description":    {A: `"first"`, B: `"second"`, Empty: `""`, Field: "attributes.description"},
			"url":            {A: `"${local.hook}/one"`, B: `"${local.hook}/two?x=1"`, Field: "attributes.url"},
			"category":       {A: `"task"`, B: `"task"`, Default: "task", Field: "attributes.category", NoDrift: "it has one value"},
			"enabled":        switchCase("enabled", true),
			"agent_pool_id":  {A: "local.pool_a", B: "local.pool_b", Empty: `""`, Field: "relationships.agent-pool"},
			"adopt_existing": clientSide("true", "false"),
		}, "hmac_key", `"one"`, `"two"`, argument{Field: "attributes.hmac-key"}),
	},
	subject{
		Type: "hcptf_organization_run_task_global_settings",
		Setup: func(env *acctest.Env) string {
			tasks := acctest.Object{}
			for name := range strings.FieldsSeq("task_id enabled enforcement_level stages adopt_existing other random0 random1 random2 random3") {
				tasks[name] = env.API.CreateRunTask(name)
			}
			return fmt.Sprintf("locals {\n  tasks = %s\n}\n", acctest.JSON(tasks))
		},
		Base:        map[string]string{"task_id": `local.tasks["$N"]`, "enforcement_level": `"advisory"`, "stages": `["post_plan"]`},
		Path:        func(state acctest.Object) string { return "tasks/" + state.Text("task_id") },
		Undeletable: "every task has settings; switching them off is drift of enabled",
		Args: map[string]argument{
			"task_id":           {A: `local.tasks["$N"]`, B: `local.tasks["other"]`, Field: "id", Replaces: true, Alone: true},
			"enabled":           switchCase("global-configuration.enabled", true),
			"enforcement_level": {A: `"advisory"`, B: `"mandatory"`, Field: "attributes.global-configuration.enforcement-level"},
			"stages":            {A: `["pre_plan"]`, B: `["post_apply", "post_plan"]`, Field: "attributes.global-configuration.stages"},
			"adopt_existing":    {A: "true", B: "false", Alone: true},
		},
	},
)
