package review_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestNothingChangedCostsTwoRequestsAndNoPlan(t *testing.T) {
	s := newStack(t)
	s.Sandbox.ScriptAllRuns(sandbox.RunScript{})
	s.onRun = `revision = "1"`
	s.apply()
	// The second run takes the code of an earlier process.
	s.onRun, s.onPlan = `revision = "2"`, `revision = "2"`
	s.apply()
	s.API.ExpectRuns(s.id(), "applied", finished, "applied")

	cli := s.CLI()
	cli.WriteFile("code/main.tf", code("postgres-15"))
	status := func(arguments string) string {
		_, shown := saved(t, cli.Write(planIn("app", arguments)))
		return shown.Text("status")
	}
	for _, same := range []string{"", `source_dir = abspath("code")`, "revision = 2\nvariables = { size = \"small\" }",
		fmt.Sprintf("configuration_version_id = %q", s.cli.ID("hcptf_configuration_version.app"))} {
		s.Sandbox.ResetRequests()
		acctest.Equal(t, "the status with "+same, status(same), "unchanged")
		acctest.Equal(t, "the requests with "+same, s.Count(http.MethodGet, "^/api/v2/"), 2)
		acctest.Equal(t, "the writes with "+same, len(s.Writes()), 0)
	}
	for _, other := range []string{"always = true", "revision = 3", `variables = { size = "large" }`, `variables = { more = 1 }`,
		`files = { "main.tf" = "" }`,
		`target_addrs = ["a.b"]`, `replace_addrs = ["a.b"]`, `terraform_version = "1.14.0"`} {
		acctest.Equal(t, "the status with "+other, status(other), "planned")
	}

	variable := "workspaces/" + s.id() + "/vars/" + s.cli.ID("hcptf_variable.size")
	s.API.Patch(variable, "vars", `{"value":"large"}`)
	acctest.Equal(t, "the status after an edit", status(""), "planned")
	s.API.Patch(variable, "vars", `{"value":"small"}`)
	s.API.QueueRun(s.id(), `{"message":"Mine"}`)
	s.API.Do(http.MethodPost, "runs/"+s.API.AwaitRun(s.id(), "planned")+"/actions/discard", "")
	acctest.Equal(t, "the status after the edit is undone and a run discarded", status(""), "unchanged")
	s.API.QueueRun(s.id(), `{"message":"Mine","auto-apply":true}`)
	s.API.AwaitRun(s.id(), "applied")
	acctest.Equal(t, "the status after another's apply", status(""), "planned")
}

const everyAction = `
resource "terraform_data" "created" { for_each = toset(["a will be destroyed \"` + "```" + `"]) }
resource "terraform_data" "updated" { input = "new-value\n  # terraform_data.forged will be destroyed" }
resource "terraform_data" "replaced" { triggers_replace = 2 }
resource "terraform_data" "moved" {}
resource "terraform_data" "imported" {}
moved {
  from = terraform_data.former
  to   = terraform_data.moved
}
import {
  to = terraform_data.imported
  id = "x"
}
removed {
  from = terraform_data.forgotten
  lifecycle { destroy = false }
}
data "terraform_remote_state" "late" {
  backend    = "local"
  depends_on = [terraform_data.created]
}`

func TestEverySourceNamesTheSameChanges(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspace := env.API.CreateWorkspace("app")
	before := `resource "terraform_data" "replaced" { triggers_replace = 1 }`
	for _, name := range []string{"updated", "former", "forgotten", "deleted"} {
		before += fmt.Sprintf("\nresource \"terraform_data\" %q {}", name)
	}
	env.UploadCode(workspace, before)
	env.API.QueueRun(workspace, `{"auto-apply":true}`)
	env.API.AwaitRun(workspace, "applied")

	owner := env.Token
	check := func(source, token string, fullPlans int) {
		t.Log("From", source)
		env.Token = token
		cli := env.CLI()
		cli.WriteFile("code/main.tf", everyAction)
		cli.Write(planIn("app", `source_dir = abspath("code")`))
		env.Token = owner
		env.Sandbox.ResetRequests()
		result, shown := saved(t, cli)
		acctest.Equal(t, "the changes", acctest.JSON(shown["changes"]), acctest.JSON(map[string]string{
			`terraform_data.created["a will be destroyed \"` + "```" + `"]`: "create", "terraform_data.updated": "update",
			"terraform_data.replaced": "replace", "terraform_data.deleted": "delete", "terraform_data.moved": "move",
			"terraform_data.imported": "import", "terraform_data.forgotten": "forget",
		}))
		acctest.Equal(t, "a value", strings.Contains(result.Raw+acctest.JSON(shown), "new-value"), false)
		acctest.Equal(t, "the fences", strings.Count(shown.Text("summary"), "\n```"), 2)
		acctest.Equal(t, "the reads of the full plan", env.Count(http.MethodGet, "^/_archivist/plan"), fullPlans)
	}
	planner := env.Sandbox.NewToken(sandbox.PlanToken)
	check("the redacted plan", planner, 0)
	env.Sandbox.Inject(sandbox.Fault{Path: "json-output-redacted$", Status: http.StatusNotFound})
	check("the JSON plan", owner, 1)
	for _, structured := range []string{"true", "false"} {
		env.API.Patch("workspaces/"+workspace, "workspaces", `{"structured-run-output-enabled":`+structured+`}`)
		check("the log, structured: "+structured, planner, 0)
	}
}

func TestChangesThatCannotBeReadAreNeverTakenForNone(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.RunnableWorkspace("app")
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
	env.Token = env.Sandbox.NewToken(sandbox.PlanToken)
	env.CLI().Write(planIn("app", "")).Plan().Fails("cannot be read", "the log names fewer changes than the server counted")
}

func TestAlwaysNamesDrift(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.RunnableWorkspace("app")
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{Changes: &sandbox.Changes{}})
	// The built-in resources cannot drift.
	env.Sandbox.Inject(sandbox.Fault{Path: "json-output-redacted$", Status: http.StatusOK,
		Body: `{"plan_format_version":"1.2","resource_drift":[
		{"address":"aws_vpc.main","mode":"managed","change":{"actions":["update"]}},
		{"address":"aws_vpc.renamed","previous_address":"aws_vpc.old","mode":"managed","change":{"actions":["no-op"]}}]}`})
	result, shown := saved(t, env.CLI().Write(planIn("app", "always = true")))
	result.Says(`drifted aws_vpc\.main`)
	expect(t, shown, map[string]string{"drifted": `["aws_vpc.main"]`, "changes": "{}", "content_hash": "null"})
}

func TestInterruptAndTimeoutCancelTheRun(t *testing.T) {
	env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{PlannersCancelPlans: true}))
	workspace := env.RunnableWorkspace("app")
	hold, release := sandbox.HoldAt("planning")
	defer release()
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{Hold: hold})
	env.Token = env.Sandbox.NewToken(sandbox.PlanToken)

	cli := env.ProcessCLI().Write(planIn("app", `on_failure = "warn"`))
	for _, command := range []string{"plan", "apply"} {
		process := cli.Start(command, "-input=false", "-no-color")
		env.API.AwaitRun(workspace, "planning")
		process.InterruptAll()
		process.Wait().Fails()
		env.API.AwaitRun(workspace, "canceled")
	}
	cli.Write(planIn("app", `timeouts = { read = "3s" }`)).Plan().Fails("The time that timeouts allows ran out", "The run was canceled")
	env.API.ExpectRuns(workspace, "canceled", "canceled", "canceled")

	// By the documentation, canceling takes the right to apply.
	env.Sandbox.SetQuirks(sandbox.Quirks{})
	cli.Plan().Fails("The time that timeouts allows ran out", "this token may not stop it", "changes nothing")
	env.API.ExpectRuns(workspace, "canceled", "canceled", "canceled", "planning")
}

func TestManyPreviewsStayWithinTheRateLimits(t *testing.T) {
	const count = 12
	env := acctest.NewSandbox(t, func(o *sandbox.Options) { o.Rate, o.RunListRate = 30, 1 })
	for i := range count {
		env.API.CreateWorkspace(fmt.Sprint("app-", i))
	}
	env.Sandbox.ResetRequests()
	env.Token = env.Sandbox.NewToken(sandbox.PlanToken)
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{PlanLog: "  # a.b will be created\nPlan: 1 to add, 0 to change, 0 to destroy.\n"})
	result := env.CLI().Write(fmt.Sprintf(`
data "hcptf_plan" "app" {
  count     = %d
  workspace = "app-${count.index}"
  files     = { "main.tf" = "" }
}`, count)).Run("plan", "-no-color").OK()
	acctest.Equal(t, "the warnings", strings.Count(result.Output, "Warning: Plan in app-"), count)
	for _, request := range env.Requests() {
		if request.Status == http.StatusTooManyRequests {
			t.Errorf("%s %s was throttled", request.Method, request.Path)
		}
	}
}

func TestDeferredPreviewSaysSo(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
	env.CLI().Write(`
resource "hcptf_workspace" "app" { name = "app" }
data "hcptf_plan" "app" {
  workspace_id = hcptf_workspace.app.id
  files        = { "main.tf" = "" }
}`).TryApply().OK().Says("The plan in app was made too late for a review")
}

func TestPlanRefusesBadInput(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.API.CreateWorkspace("empty")
	env.API.Patch("workspaces/"+env.RunnableWorkspace("local"), "workspaces", `{"execution-mode":"local"}`)
	cli := env.CLI()
	for config, pattern := range map[string]string{
		planIn("empty", "source_dir = \"a\"\nfiles = { a = \"\" }"):        "cannot be configured together",
		planIn("empty", `files = { "../a" = "" }`):                         "Invalid files",
		planIn("empty", `module = { source = "./a" }`):                     "extra_files has nothing in that folder",
		planIn("empty", `variables = ["a"]`):                               "must be an object or a map",
		planIn("empty", `source_dir = "absent"`):                           "Cannot read the folder",
		planIn("empty", ""):                                                "The workspace has no configuration",
		planIn("local", ""):                                                "Its execution mode is local",
		`data "hcptf_plan" "app" { workspace_id = "ws-AAAAAAAAAAAAAAAA" }`: "Cannot find workspace ws-A",
	} {
		env.ExpectNoWrites(func() { cli.Write(config).Plan().Fails(pattern) })
	}
}

func TestAccPlanNamesChanges(t *testing.T) {
	env := acctest.New(t)
	workspace := env.API.CreateWorkspace("app")
	name := env.API.Get("workspaces/" + workspace).Text("attributes.name")
	_, shown := saved(t, env.CLI().Write(planIn(name, fmt.Sprintf(`files = { "main.tf" = %q }`, code("postgres-15")))))
	expect(t, shown, map[string]string{"changes": `{"terraform_data.cache":"create","terraform_data.database":"create"}`})
	env.API.ExpectRuns(workspace, finished)
}
