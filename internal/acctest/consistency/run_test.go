package consistency

import (
	"fmt"
	"net/http"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// runnables makes local.runnable_a and local.runnable_b, workspaces with code, and two versions of code.
func runnables(env *acctest.Env) string {
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{Outputs: map[string]sandbox.Output{"zones": {Value: `["a"]`, Type: `["set","string"]`}}})
	a, b := env.RunnableWorkspace("a"), env.RunnableWorkspace("b")
	return fmt.Sprintf("locals {\n  runnable_a = %q\n  runnable_b = %q\n  run_code_a = %q\n  run_code_b = %q\n}\n",
		a, b, env.UploadCode(b, "# a"), env.UploadCode(b, "# b")) + approvals(a)
}

// approvals are two that allow what a scripted run does in the workspace.
func approvals(workspaceID string) string {
	allowing := func(address string) runner.Approval {
		changes := map[runner.Action][]string{runner.Create: {"terraform_data.scripted_0", address}}
		return runner.Approval{WorkspaceID: workspaceID, Status: runner.Planned, Changes: changes}
	}
	return fmt.Sprintf("locals {\n  approved = %q\n  approval_a = %q\n  approval_b = %q\n}\n", workspaceID, allowing("a.a"), allowing("b.b"))
}

var approvedPlan = argument{
	A: "local.approval_a", B: "local.approval_b", With: map[string]string{"workspace_id": "local.approved"}, Alone: true,
}

func runAddresses(field string) argument {
	return argument{A: `["a.b"]`, B: `["c.d", "a.b"]`, Empty: "[]", Field: field, Replaces: true, Group: "type"}
}

// heldRunSetting is a setting with which a new run would not end within the apply.
func heldRunSetting(a, b string) argument { return argument{A: a, B: b, Alone: true} }

func runType(run acctest.Object) any {
	switch {
	case run.At("attributes.plan-only") == true:
		return "plan"
	case run.At("attributes.refresh-only") == true:
		return "refresh"
	default:
		return "apply"
	}
}

// checkRun asserts that a new run belongs to its step, and has the variables and code that were asked for.
func checkRun(env *acctest.Env, change transition) {
	what := change.Step + ", " + change.Instance + ": "
	isNew := change.Action == "create" || change.Action == "replace"
	acctest.Equal(env.T, what+"the run's being new", change.Before.ID() != change.After.ID(), isNew)
	acctest.Equal(env.T, what+"the status", change.After.Text("status"), change.Server.Text("attributes.status"))
	acctest.Equal(env.T, what+"the variable", change.Server.Text("attributes.variables.0.value"), change.After.Text("variables.value.size"))
	if code := change.After.Text("configuration_version_id"); code != "" {
		acctest.Equal(env.T, what+"the code", change.Server.Text("relationships.configuration-version.data.id"), code)
	}
	if version := change.After.Text("terraform_version"); version != "" {
		acctest.Equal(env.T, what+"the version", change.Server.Text("attributes.terraform-version"), version)
	}
}

var _ = register(subject{
	Type:        "hcptf_run",
	Setup:       runnables,
	Base:        map[string]string{"workspace_id": "local.runnable_a"},
	Path:        byID("runs"),
	Undeletable: "a run that the server has purged starts no new one",
	Check:       checkRun,
	Args: map[string]argument{
		"workspace_id":             {A: "local.runnable_a", B: "local.runnable_b", Field: "relationships.workspace", Replaces: true},
		"revision":                 {A: `"1"`, B: `"2"`, Empty: `""`, Replaces: true},
		"triggers":                 {A: `{ a = "1" }`, B: `{ a = "1", b = "" }`, Empty: "{}", Replaces: true},
		"configuration_version_id": {A: "local.run_code_a", B: "local.run_code_b", Empty: `""`, Replaces: true},
		"type": {
			A: `"plan"`, B: `"refresh"`, Default: "apply", Field: "attributes", Value: runType, Replaces: true, Group: "type",
		},
		"terraform_version": {A: `"1.9.0"`, B: `"1.10.0"`, Empty: `""`, With: map[string]string{"type": `"plan"`}, Replaces: true},
		"variables":         {A: "{ size = 1 }", B: "{ size = 2 }", Empty: "{}", Replaces: true},
		"target_addrs":      runAddresses("attributes.target-addrs"),
		"replace_addrs":     runAddresses("attributes.replace-addrs"),
		"allow_empty_apply": {A: "false", B: "true", Default: false, Field: "attributes.allow-empty-apply", Replaces: true, Group: "type"},

		"message":                   {A: `"one"`, B: `"two"`, Empty: `""`},
		"wait":                      heldRunSetting("false", "true"),
		"confirm":                   heldRunSetting(`"manual"`, `"auto"`),
		"when_blocked":              clientSide(`"wait"`, `"discard"`),
		"max_resource_destructions": clientSide("0", "5"),
		"approved_plan":             approvedPlan,
		"retries":                   clientSide("1", "2"),
		"on_drift":                  clientSide(`"rerun"`, `"ignore"`),
		"rerun_after":               clientSide(`"24h"`, `"48h"`),
		"timeouts":                  {A: `{ create = "1h" }`, B: `{ create = "90m" }`, Empty: "{}"},
	},
}, subject{
	Type: "hcptf_teardown",
	Setup: func(env *acctest.Env) string {
		shared := runnables(env)
		// With resources in them, a teardown that was replaced would start a run.
		for _, workspace := range env.API.List(env.API.In("workspaces")) {
			env.API.QueueRun(workspace.ID(), `{"auto-apply":true}`)
			env.API.AwaitRun(workspace.ID(), "applied")
		}
		return shared
	},
	Base:        map[string]string{"workspace_id": "local.runnable_a"},
	Observe:     func(*acctest.Env, acctest.Object) acctest.Object { return acctest.Object{} },
	Undeletable: "the server holds nothing for it",
	Check: func(env *acctest.Env, change transition) {
		acctest.Equal(env.T, change.Step+": runs started", env.Count(http.MethodPost, "/runs$"), 0)
	},
	Args: map[string]argument{
		"workspace_id": clientSide("local.runnable_a", "local.runnable_b"),
		"when_blocked": clientSide(`"wait"`, `"discard"`),
		"timeouts":     {A: `{ delete = "1h" }`, B: `{ delete = "90m" }`, Empty: "{}"},
	},
})
