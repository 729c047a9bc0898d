package review_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestReviewNamesAReplacementAndTheApplyDoesIt(t *testing.T) {
	s := newStack(t)
	s.apply().Says("Plan in app: the workspace does not exist yet")
	s.API.ExpectRuns(s.id(), "applied")
	workspace := "workspaces/" + s.id()
	before := acctest.JSON(s.API.Get(workspace)["relationships"])

	// The workspace and a variable change too, which must not put the preview off.
	s.cli.WriteFile("code/main.tf", code("postgres-16"))
	s.size, s.description = "extra-large", "edited"
	result, shown := s.review()
	result.Says("Plan in app: 1 to add, 1 to change, 1 to destroy", `replace terraform_data\.database`, `update terraform_data\.cache`)
	acctest.Equal(t, "a deferred read", result.Changes[preview], "")
	expect(t, shown, map[string]string{
		"status": `"planned"`, "changes": `{"terraform_data.cache":"update","terraform_data.database":"replace"}`, "drifted": `[]`,
		"resource_additions": "1", "resource_changes": "1", "resource_destructions": "1",
	})
	acctest.Equal(t, "the summary", shown.Text("summary"), "#### `app`: 1 to add, 1 to change, 1 to destroy\n\n```diff\n"+
		"- replace terraform_data.database\n! update  terraform_data.cache\n```\n\n[The whole plan]("+shown.Text("html_url")+")\n")
	approval, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(shown.Text("approval"), "hcptf1."))
	acctest.Must(t, err)
	for _, value := range []string{"postgres", "small", "extra-large"} {
		acctest.Equal(t, "a value in the approval", strings.Contains(string(approval), value), false)
	}
	after := s.API.Get(workspace)["relationships"].(map[string]any)
	for _, name := range []string{"current-run", "current-configuration-version"} {
		acctest.Equal(t, "the same "+name, strings.Contains(before, acctest.JSON(after[name])), true)
	}

	s.applySaved().OK()
	acctest.Equal(t, "the hash", shown.Text("content_hash"), s.cli.Attribute("hcptf_configuration_version.app", "content_hash"))
	s.cli.ExpectEmptyPlan()
	s.API.ExpectRuns(s.id(), "applied", finished, "applied")
}

func TestSavedPlanRefusesWhatWasEditedAfterTheReview(t *testing.T) {
	s := newStack(t)
	s.apply()
	region := setVariable(s.Env, s.id(), `{"key":"REGION","value":"east","category":"env"}`)
	secret := setVariable(s.Env, s.id(), `{"key":"KEY","value":"first-secret","category":"env","sensitive":true}`)
	s.cli.WriteFile("code/main.tf", code("postgres-16"))
	s.review()

	// None of these changes an address or an action.
	s.cli.WriteFile("code/main.tf", code("mysql"))
	s.API.Patch(region, "vars", `{"value":"west"}`)
	s.API.Patch(secret, "vars", `{"value":"second-secret"}`)
	s.API.Patch("workspaces/"+s.id()+"/vars/"+s.cli.ID("hcptf_variable.size"), "vars", `{"value":"\"small\"","hcl":true}`)
	setVariable(s.Env, s.id(), `{"key":"NEW","value":"x","category":"env"}`)
	refused := s.applySaved().Fails("differs from approved_plan, so nothing was applied", "its code is not what was reviewed",
		`"REGION" was edited`, `"KEY" was edited`, `"size" was edited`, `"NEW" was added`, "The run was discarded")
	for _, text := range []string{"inconsistent", "second-secret", "west"} {
		acctest.Equal(t, text+" in the error", strings.Contains(refused.Output, text), false)
	}
	s.API.ExpectRuns(s.id(), "applied", finished, "discarded")

	s.apply()
	s.API.ExpectRuns(s.id(), "applied", finished, "discarded", finished, "applied")
}

func TestVariableOfTheSamePullRequest(t *testing.T) {
	s := newStack(t)
	s.apply()

	// The preview is told of one value, and the apply sets another.
	s.size = "large"
	s.cli.Write(strings.Replace(s.config(), "{ size = local.size }", `{ size = "medium" }`, 1)).TryApply().
		Fails(`the variable "size" lacks the value that hcptf_plan was given`)
	s.API.ExpectRuns(s.id(), "applied", finished, "discarded")

	// What the outer plan shows needs no proposal, even when it comes through a set.
	s.further = `
resource "hcptf_variable_set" "shared" { name = "shared" }
resource "hcptf_variable" "shared" {
  variable_set_id = hcptf_variable_set.shared.id
  category        = "env"
  key             = "SHARED"
  value           = "x"
}`
	s.apply()
	s.size, s.onRun = "huge", "depends_on = [hcptf_workspace_variable_set.shared]"
	s.further += `
resource "hcptf_workspace_variable_set" "shared" {
  variable_set_id = hcptf_variable_set.shared.id
  workspace_id    = hcptf_workspace.app.id
}`
	s.apply()
	s.API.ExpectRuns(s.id(), "applied", finished, "discarded", finished, "applied", finished, "applied")
}

func TestChangesThatWereNotShownAreRefused(t *testing.T) {
	s := newStack(t)
	s.Sandbox.ScriptRuns("app", sandbox.RunScript{},
		sandbox.RunScript{Changes: &sandbox.Changes{Change: 1}}, sandbox.RunScript{Changes: &sandbox.Changes{Destroy: 1}},
		sandbox.RunScript{FailPlan: true}, sandbox.RunScript{Changes: &sandbox.Changes{Other: true}},
		// Less than was shown is fine.
		sandbox.RunScript{Changes: &sandbox.Changes{Add: 2}}, sandbox.RunScript{},
		sandbox.RunScript{})
	s.apply()
	s.size = "large"
	s.cli.Write(s.config()).TryApply().Fails(`it would delete terraform_data\.scripted_0, which was not shown`)

	s.onPlan = `on_failure = "warn"`
	s.cli.Write(s.config()).TryApply().Fails("Plan in app: the plan failed", "The script fails this run", `was "failed", which approves none`)
	s.apply()

	s.cli.TryApply("-replace=hcptf_run.app").Fails(`was "unchanged", which approves none`, `it would create terraform_data\.scripted_0`)
	s.API.ExpectRuns(s.id(), "applied", finished, "discarded", "errored", "discarded", finished, "applied", "discarded")
}

func TestApprovalOfCodeThatAnEarlierApplyUploaded(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
	app, other := env.API.CreateWorkspace("app"), env.RunnableWorkspace("other")
	env.UploadCode(app, "# one")
	config := func(workspaceID, content string) string {
		return planIn("app", fmt.Sprintf(`files = { "main.tf" = %q }`, content)) + fmt.Sprintf(`
resource "hcptf_run" "app" {
  workspace_id  = %q
  approved_plan = data.hcptf_plan.app.approval
}`, workspaceID)
	}
	cli := env.CLI()
	cli.Write(config(other, "# one")).TryApply().Fails("the reviewed plan is of another workspace, " + app)
	cli.Write(config(app, "# two")).TryApply().Fails("its code is not what was reviewed")
	cli.Apply(config(app, "# one"))
	env.API.ExpectRuns(other, "discarded")
	env.API.ExpectRuns(app, finished, finished, "discarded", finished, "applied")
}

func TestReviewOfAModuleAndOfItsNewName(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspace := env.API.CreateWorkspace("app")
	env.API.Patch("workspaces/"+workspace, "workspaces", `{"working-directory":"stack"}`)
	config := func(name, size, sizeInRun string) string {
		return fmt.Sprintf(`
locals {
  call = { source = "./app", name = %q, inputs = { size = %q }, extra_files = { "app/main.tf" = %q } }
}
resource "hcptf_module" "app" {
  workspace_id  = %q
  source        = local.call.source
  name          = local.call.name
  inputs        = { size = %q }
  extra_files   = local.call.extra_files
  approved_plan = data.hcptf_plan.app.approval
}
`, name, size, code("postgres-15"), workspace, sizeInRun) + planIn("app", "module = local.call")
	}
	cli := env.CLI()
	cli.Apply(config("old", "small", "small")).Says(`create module\.old\.terraform_data\.database`)
	cli.Apply(config("new", "large", "large")).
		Says("0 to add, 1 to change, 0 to destroy", `update module\.new\.terraform_data\.cache`, `move module\.new\.terraform_data\.database`)
	cli.Write(config("new", "medium", "huge")).TryApply().Fails("its code is not what was reviewed")
	env.API.ExpectRuns(workspace, finished, "applied", finished, "applied", finished, "discarded")
}

func TestActionTakesAnApproval(t *testing.T) {
	acctest.RequireTerraform(t, "1.14")
	env := acctest.NewSandbox(t)
	workspace := env.RunnableWorkspace("app")
	env.Sandbox.ScriptRuns("app", sandbox.RunScript{}, sandbox.RunScript{Changes: &sandbox.Changes{Add: 2}}, sandbox.RunScript{},
		sandbox.RunScript{})
	cli := env.CLI().Write(planIn("app", "") + fmt.Sprintf(`
action "hcptf_run" "app" {
  config {
    workspace_id  = %q
    approved_plan = data.hcptf_plan.app.approval
  }
}`, workspace))
	cli.TryApply("-invoke=action.hcptf_run.app").Fails(`it would create terraform_data\.scripted_1, which was not shown`)
	cli.TryApply("-invoke=action.hcptf_run.app").OK()
	env.API.ExpectRuns(workspace, finished, "discarded", finished, "applied")
}

func TestPlanSaysWhereToConfirmAndTheLimitNamesWhatItSaved(t *testing.T) {
	s := newStack(t)
	s.apply()
	s.cli.WriteFile("code/main.tf", code("postgres-16"))
	s.onRun = "confirm = \"manual\"\nmax_resource_destructions = 0"
	s.cli.Write(s.config()).TryApply().Fails(`will wait for a person to confirm a run in workspace "app"`,
		`discard the run at https://\S+/workspaces/app `,
		`max_resource_destructions is 0: replace terraform_data\.database Raise`)
	s.API.ExpectRuns(s.id(), "applied", finished, "discarded")
}

func TestInvalidApprovals(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.ExpectInvalid("hcptf_run", map[string]string{
		"workspace_id = \"ws-1\"\napproved_plan = \"yes\"": "must be the approval of an hcptf_plan",
		fmt.Sprintf("workspace_id = \"ws-1\"\nwait = false\napproved_plan = %q",
			runner.Approval{WorkspaceID: "ws-1"}): "approved_plan needs wait = true",
	})
}

func TestAWaitingRunLogsItsAddressAndPhases(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
	workspace := env.RunnableWorkspace("app")
	cli := env.ProcessCLI().Write(fmt.Sprintf("resource \"hcptf_run\" \"app\" {\nworkspace_id = %q\nconfirm = \"manual\"\n}", workspace))
	log := filepath.Join(t.TempDir(), "log")
	cli.Environment = append(cli.Environment, "TF_LOG_PROVIDER=info", "TF_LOG_PATH="+log)
	logged := func(pattern string) func() bool {
		return func() bool {
			content, _ := os.ReadFile(log)
			return regexp.MustCompile(`\[INFO\].*` + pattern).Match(content)
		}
	}
	apply := cli.StartApply()
	id := env.API.AwaitRun(workspace, "planned")
	acctest.Eventually(t, "the address is logged", logged(`waits for a person to confirm it: https://\S+/runs/`+id))
	env.API.Do(http.MethodPost, "runs/"+id+"/actions/apply", "")
	apply.Wait().OK()
	acctest.Equal(t, "the phases are logged", logged("is planned")() && logged("is applied")(), true)
}
