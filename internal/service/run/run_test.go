package run_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const address = "hcptf_run.test"

var replaced = map[string]string{address: "replace"}

// scripted returns a sandbox and its workspace "app", whose first runs follow scripts and whose later ones succeed.
func scripted(t *testing.T, scripts ...sandbox.RunScript) (*acctest.Env, string) {
	env := acctest.NewSandbox(t)
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
	env.Sandbox.ScriptRuns("app", scripts...)
	return env, env.RunnableWorkspace("app")
}

func runIn(workspaceID string, arguments ...string) string {
	return fmt.Sprintf("resource \"hcptf_run\" \"test\" {\n  workspace_id = %q\n  %s\n}\n", workspaceID, strings.Join(arguments, "\n  "))
}

func TestAccRunOnceForEachRevision(t *testing.T) {
	env := acctest.New(t)
	workspace := env.API.CreateWorkspace("app")
	env.UploadCode(workspace, `
		variable "given" { type = object({ text = string, sizes = set(number) }) }
		resource "terraform_data" "one" {}
		output "given" { value = var.given }
		output "secret" {
		  value     = "hunter2"
		  sensitive = true
		}`)
	config := func(revision string) string {
		return runIn(workspace, `revision = "`+revision+`"`, `variables = { given = { text = "a \"$${b}\"\n", sizes = [2, 1] } }`) + `
			output "exact" { value = hcptf_run.test.outputs == { given = { text = "a \"$${b}\"\n", sizes = toset([1, 2]) } } }`
	}
	env.Test(
		resource.TestStep{Config: config("1"), Check: resource.ComposeTestCheckFunc(
			env.OnServer(address, "runs", map[string]string{"attributes.status": "applied", "attributes.auto-apply": "false"}),
			resource.TestCheckResourceAttr(address, "resource_additions", "1"),
			resource.TestCheckOutput("exact", "true"),
		)},
		resource.TestStep{
			Config: config("2"),
			ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{
				plancheck.ExpectResourceAction(address, plancheck.ResourceActionReplace),
			}},
			Check: resource.ComposeTestCheckFunc(resource.TestCheckResourceAttr(address, "has_changes", "false"),
				resource.TestCheckOutput("exact", "true")),
		},
	)
	env.API.ExpectRuns(workspace, "applied", "planned_and_finished")
}

func TestAccRunPlanAndRefresh(t *testing.T) {
	env := acctest.New(t)
	workspace := env.RunnableWorkspace("app")
	cli := env.CLI()
	result := cli.Write(runIn(workspace, `type = "plan"`, `target_addrs = ["terraform_data.one"]`) + fmt.Sprintf(`
		resource "hcptf_run" "refresh" {
		  workspace_id = %q
		  type         = "refresh"
		  depends_on   = [hcptf_run.test]
		}`, workspace)).TryApply()
	env.API.Expect("runs/"+cli.ID(address), map[string]string{"attributes.plan-only": "true", "attributes.status": "planned_and_finished"})
	acctest.Equal(t, "the additions", cli.Attribute(address, "resource_additions"), "1")
	if env.Sandbox == nil && strings.Contains(result.Output, `its type is "apply" instead of "refresh"`) {
		acctest.Equal(t, "whether anything was applied", env.API.Exists("workspaces/"+workspace+"/current-state-version"), false)
		t.Skip("this server lacks refresh-only runs")
	}
	result.OK()
	cli.ExpectEmptyPlan()
	env.API.Expect("runs/"+cli.ID("hcptf_run.refresh"), map[string]string{"attributes.refresh-only": "true"})
}

func TestAccRunOfBrokenCode(t *testing.T) {
	env := acctest.New(t)
	workspace := env.API.CreateWorkspace("app")
	env.UploadCode(workspace, `output "o" { value = var.missing }`)
	cli := env.CLI().Write(runIn(workspace))
	cli.TryApply().Fails(`workspace "`+env.Name("app")+`"`, "Reference to undeclared input variable", `https://\S+/runs/run-\w+( |$)`)
	env.API.ExpectRuns(workspace, "errored")
	cli.Plan().OK().Planned(map[string]string{address: "create"})
}

func TestChangedVariableRunsItsOwnWorkspaceOnly(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{Outputs: map[string]sandbox.Output{
		"secret": {Value: `"hunter2"`, Sensitive: true},
		"odd":    {Value: `{"nothing":null,"empty":[],"big":12345678901234567890}`},
		"typed":  {Value: `[{"a":null}]`, Type: `["list",["map","dynamic"]]`},
	}})
	config := `
		resource "hcptf_workspace" "all" {
		  count = 3
		  name  = "app-${count.index}"
		}
		resource "hcptf_variable" "all" {
		  count        = 3
		  workspace_id = hcptf_workspace.all[count.index].id
		  category     = "terraform"
		  key          = "size"
		  value        = count.index == 1 ? %q : "small"
		}
		resource "hcptf_configuration_version" "all" {
		  count        = 3
		  workspace_id = hcptf_workspace.all[count.index].id
		  files        = { "main.tf" = "" }
		}
		resource "hcptf_run" "all" {
		  count                    = 3
		  workspace_id             = hcptf_workspace.all[count.index].id
		  configuration_version_id = hcptf_configuration_version.all[count.index].id
		  triggers                 = { size = hcptf_variable.all[count.index].version_id }
		}`
	cli := env.CLI()
	cli.Apply(fmt.Sprintf(config, "small"))
	env.Sandbox.ResetRequests()
	cli.Apply(fmt.Sprintf(config, "large")).Planned(map[string]string{"hcptf_variable.all[1]": "update", "hcptf_run.all[1]": "replace"})
	acctest.Equal(t, "runs started", env.Count(http.MethodPost, "/runs$"), 1)
	acctest.Equal(t, "the secret's being in state", strings.Contains(cli.ReadFile("terraform.tfstate"), "hunter2"), false)
	acctest.Equal(t, "the number's being exact", strings.Contains(cli.ReadFile("terraform.tfstate"), "12345678901234567890"), true)
}

func TestRefreshNeitherAdoptsNorRepeats(t *testing.T) {
	env, workspace := scripted(t)
	cli := env.CLI()
	cli.Write(runIn(workspace)).TryApply().OK()
	id := cli.ID(address)
	env.API.QueueRun(workspace, `{"auto-apply":true}`)
	env.API.AwaitRun(workspace, "applied")
	acctest.Equal(t, "the purge", env.Sandbox.PurgeRun(id), true)
	env.API.Patch("workspaces/"+workspace, "workspaces", `{"name":"renamed"}`)
	env.Sandbox.ResetRequests()
	cli.TryApply().OK().Planned(map[string]string{})
	acctest.Equal(t, "reads of runs", env.Count(http.MethodGet, "/runs"), 0)
	acctest.Equal(t, "the URL", cli.Attribute(address, "html_url"), "https://"+env.Hostname+"/app/sandbox/workspaces/renamed/runs/"+id)

	restore := env.Sandbox.Inject(sandbox.Fault{Path: "^/api/", Status: http.StatusNotFound})
	cli.TryApply().Fails("not taken as deleted")
	restore()
	acctest.Equal(t, "the ID", cli.ID(address), id)

	cli.TryApply("-replace=" + address).OK()
	env.ExpectOnlyNotes(func() { cli.Destroy().OK() })
	env.API.ExpectRuns(workspace, "applied", "applied")
}

func TestRerunAfterIsDecidedByRefresh(t *testing.T) {
	env, workspace := scripted(t)
	cli := env.CLI().Write(runIn(workspace, `rerun_after = "1ms"`))
	cli.TryApply().OK()
	cli.Plan("-refresh=false").OK().Planned(map[string]string{})
	cli.TryApply().OK().Planned(replaced)
	cli.Apply(runIn(workspace, `rerun_after = "24h"`)).Planned(map[string]string{address: "update"})
	cli.Plan("-refresh=false").OK().Planned(map[string]string{})
	env.API.ExpectRuns(workspace, "applied", "applied")
}

func TestRunThatWasNotWaitedFor(t *testing.T) {
	first, fail := sandbox.HoldAt("planning")
	second, succeed := sandbox.HoldAt("planning")
	env, workspace := scripted(t, sandbox.RunScript{Hold: first, FailApply: true},
		sandbox.RunScript{Hold: second, Outputs: map[string]sandbox.Output{"n": {Value: "1"}}})
	cli := env.CLI()
	cli.Apply(runIn(workspace, "wait = false"))
	fail()
	env.API.AwaitRun(workspace, "errored")
	cli.TryApply().OK().Planned(replaced).Says(`A run failed in workspace "app"`, "The script fails this run")
	acctest.Equal(t, "the early outputs", cli.Attribute(address, "outputs"), "")
	succeed()
	env.API.AwaitRun(workspace, "applied")
	cli.TryApply().OK().Planned(map[string]string{})
	acctest.Equal(t, "the output", cli.Attribute(address, "outputs.value.n"), "1")
	env.API.ExpectRuns(workspace, "errored", "applied")
}

func TestRunInvalidArguments(t *testing.T) {
	cases := map[string]string{`workspace_id = "app"`: `starts with "ws-"`}
	for arguments, pattern := range map[string]string{
		`type = "destroy"`:                              "must be one of",
		`terraform_version = "1.9.0"`:                   `needs type = "plan"`,
		"type = \"plan\"\nallow_empty_apply = true":     `needs type = "apply"`,
		"type = \"refresh\"\nreplace_addrs = [\"a.b\"]": "changes no resource",
		"type = \"refresh\"\nwait = false":              "ignore refresh-only",
		"wait = false\nmax_resource_destructions = 0":   "needs wait = true",
		"wait = false\nretries = 1":                     "needs wait = true",
		`retries = -1`:                                  "at least 0",
		`rerun_after = "1d"`:                            "be a duration",
		`timeouts = { create = "0s" }`:                  "above zero",
		`variables = ["a"]`:                             "object or a map",
		`variables = { "a b" = 1 }`:                     "name of a variable",
		`target_addrs = [" "]`:                          "not be blank",
	} {
		cases["workspace_id = \"ws-1\"\n"+arguments] = pattern
	}
	acctest.NewSandbox(t).ExpectInvalid("hcptf_run", cases)
}

func TestAccRunAction(t *testing.T) {
	acctest.RequireTerraform(t, "1.14")
	env := acctest.New(t)
	workspace := env.RunnableWorkspace("app")
	cli := env.CLI().Write(fmt.Sprintf(`
		action "hcptf_run" "now" {
		  config {
		    workspace_id = %q
		    variables    = { unused = [1] }
		    timeouts     = { invoke = "30m" }
		  }
		}`, workspace))
	cli.TryApply("-invoke=action.hcptf_run.now").OK().
		Says("Started run run-", "1 to add", "Apply complete! Resources: 1 added", `Run run-\w+ is applied`)
	env.API.ExpectRuns(workspace, "applied")
}

func TestFailedActionFailsTheApplyThatTriggeredIt(t *testing.T) {
	acctest.RequireTerraform(t, "1.14")
	env, workspace := scripted(t, sandbox.RunScript{FailPlan: true})
	env.CLI().Write(fmt.Sprintf(`
		resource "terraform_data" "id" { input = %q }
		resource "terraform_data" "trigger" {
		  input = terraform_data.id.output
		  lifecycle {
		    action_trigger {
		      events  = [after_create]
		      actions = [action.hcptf_run.check]
		    }
		  }
		}
		action "hcptf_run" "check" {
		  config {
		    workspace_id = terraform_data.id.output
		    type         = "plan"
		  }
		}`, workspace)).TryApply().Fails(`Cannot complete a run in workspace "app"`, "The script fails this run")
}

func TestVariablesTakeANumberBeyond64Bits(t *testing.T) {
	env, workspace := scripted(t)
	cli := env.CLI()
	cli.Apply(runIn(workspace, `variables = { v = pow(2, 63) }`))
	env.API.Expect("runs/"+cli.ID(address), map[string]string{"attributes.variables.0.value": "9223372036854776000"})
}

func TestDetachedRunThatWaitsForConfirmationIsReported(t *testing.T) {
	env, workspace := scripted(t, sandbox.RunScript{WithoutApplyPermission: true})
	env.Timing.Grace = time.Millisecond
	cli := env.CLI()
	cli.Write(runIn(workspace, "wait = false")).TryApply().OK()
	id := env.API.AwaitRun(workspace, "planned")
	acctest.Eventually(t, "a plan warns", func() bool { return strings.Contains(cli.Plan().OK().Output, "waits for confirmation") })
	env.API.Do(http.MethodPost, "runs/"+id+"/actions/apply", "")
	env.API.AwaitRun(workspace, "applied")
	acctest.Equal(t, "a warning afterwards", strings.Contains(cli.Plan().OK().Planned(nil).Output, "waits for confirmation"), false)
}
