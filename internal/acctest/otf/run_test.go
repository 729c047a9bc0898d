package otf_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// newOTF starts a server whose runs succeed, but for those of the workspace "app" that are scripted here.
func newOTF(t *testing.T, scripts ...sandbox.RunScript) *acctest.Env {
	t.Helper()
	env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{OTF: true}))
	env.Timing.Grace = 500 * time.Millisecond
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
	env.Sandbox.ScriptRuns("app", scripts...)
	return env
}

func run(env *acctest.Env, request runner.Request) (runner.Result, error) {
	ctx, cancel := context.WithTimeout(env.T.Context(), 2*time.Minute) // Only turns a hang into a failure.
	defer cancel()
	return runner.Run(ctx, env.Client(), request)
}

func mustRun(env *acctest.Env, request runner.Request) runner.Result {
	env.T.Helper()
	result, err := run(env, request)
	if err != nil {
		env.T.Fatal(err)
	}
	return result
}

func expectError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("the error is %v, want one that says %q", err, text)
	}
}

func TestNewestCodeRunsThoughTheListIsUnordered(t *testing.T) {
	env := newOTF(t)
	id := env.RunnableWorkspace("app")
	env.UploadCode(id, "# older")
	newest := env.UploadCode(id, "# newest")

	acctest.Equal(t, "the run's code", mustRun(env, runner.Request{WorkspaceID: id}).ConfigurationVersionID, newest)
	destroyed, err := runner.Destroy(t.Context(), env.Client(), id, runner.Behaviour{})
	acctest.Equal(t, "the destroy's error", err, nil)
	acctest.Equal(t, "the destroy's code", destroyed.ConfigurationVersionID, newest)
}

func TestLostReplyStartsOneRunThoughNoMessageIsKept(t *testing.T) {
	env := newOTF(t)
	id := env.RunnableWorkspace("app")
	for _, mode := range []runner.Mode{runner.ModeApply, runner.ModePlan} {
		env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: "/runs$", Times: 1, AfterCommit: true, Status: http.StatusBadGateway})
		mustRun(env, runner.Request{WorkspaceID: id, Mode: mode, Variables: map[string]string{"size": "2"}})
	}
	env.API.ExpectRuns(id, "applied", "planned_and_finished")
}

func TestFailedCreateDoesNotTakeAnotherRunForItsOwn(t *testing.T) {
	env := newOTF(t)
	id := env.RunnableWorkspace("app")
	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: "/runs$", Times: 1, Status: http.StatusBadGateway,
		Hook: func(*http.Request) {
			env.API.QueueRun(id, `{"auto-apply":true}`)
		}})
	result := mustRun(env, runner.Request{WorkspaceID: id})
	env.API.ExpectRuns(id, "applied", "applied")
	acctest.Equal(t, "the run", result.ID, env.API.Runs(id)[1].ID())
}

// Without its message nothing shows what an unconfirmed plan was made with, so only a confirmed one is taken up.
func TestRunThatWasLostFromSight(t *testing.T) {
	t.Parallel()
	for status, runs := range map[string][]string{"planning": {"discarded", "applied"}, "applying": {"applied"}} {
		t.Run(status, func(t *testing.T) {
			hold, release := sandbox.HoldAt(status)
			env := newOTF(t, sandbox.RunScript{Hold: hold})
			id := env.RunnableWorkspace("app")
			cli := env.CLI().Write(fmt.Sprintf("resource \"hcptf_run\" \"this\" {\nworkspace_id = %q\nmessage = \"release\"\n}\n", id))
			apply := cli.StartApply()
			env.API.AwaitRun(id, status)
			restore := env.Sandbox.Inject(sandbox.Fault{Method: http.MethodGet, Path: "/runs/run-", Status: http.StatusUnauthorized})
			apply.Wait().Fails("left as it is")
			restore()
			release()

			cli.TryApply().OK().Says("Warning: The server did not keep message")
			env.API.ExpectRuns(id, runs...)
			acctest.Equal(t, "the URL", cli.Attribute("hcptf_run.this", "html_url"), "https://"+env.Hostname+"/app/runs/"+cli.ID("hcptf_run.this"))
		})
	}
}

func TestRecordsAreReconciledWithoutMessages(t *testing.T) {
	env := newOTF(t)
	id := env.RunnableWorkspace("app")
	config := fmt.Sprintf(`resource "hcptf_run" "this" { workspace_id = %q }`, id)
	cli := env.CLI()
	cli.Apply(config)
	env.API.QueueRun(id, `{"auto-apply":true,"is-destroy":true}`)
	env.API.AwaitRun(id, "applied")
	cli.Apply(config).Says("A destroy run has emptied")
	env.UploadCode(id, "# other")
	env.API.QueueRun(id, `{"auto-apply":true}`)
	env.API.AwaitRun(id, "applied")
	cli.Plan().OK().Planned(nil).Says("Other code was applied")
}

// Without its message nothing proves whose a run is, or for which revision it was planned.
func TestRunThatNoStateNamesIsNeverConfirmed(t *testing.T) {
	env := newOTF(t)
	id := env.RunnableWorkspace("app")
	left := mustRun(env, runner.Request{WorkspaceID: id, Behaviour: runner.Behaviour{Detach: true, ManualConfirm: true}})
	env.API.AwaitRun(id, "planned")

	_, err := run(env, runner.Request{WorkspaceID: id})
	expectError(t, err, "run "+left.ID+" ("+left.URL+") is ahead and waits for a person")
	mustRun(env, runner.Request{WorkspaceID: id, Behaviour: runner.Behaviour{WhenBlocked: runner.BlockedDiscard}})
	env.API.ExpectRuns(id, "discarded", "applied")
}

func TestManualLockIsReportedThoughItsHolderIsNot(t *testing.T) {
	env := newOTF(t)
	id := env.RunnableWorkspace("app")
	env.API.Do(http.MethodPost, "workspaces/"+id+"/actions/lock", "")
	_, err := run(env, runner.Request{WorkspaceID: id, Behaviour: runner.Behaviour{WhenBlocked: runner.BlockedDiscard}})
	expectError(t, err, "the workspace is locked")
	env.API.ExpectRuns(id)
}

func TestFailureIsShownOnce(t *testing.T) {
	env := newOTF(t, sandbox.RunScript{
		FailPlan: true, PlanLog: "Error: No quota\n\nAsk for more.\nError: executing plan: exit status 1: Error: No quota Ask for more.\n",
	})
	_, err := run(env, runner.Request{WorkspaceID: env.RunnableWorkspace("app")})
	expectError(t, err, "Ask for more.")
	acctest.Equal(t, "mentions of the error", strings.Count(err.Error(), "No quota"), 1)
}
