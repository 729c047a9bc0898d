package sandbox_test

import (
	"crypto/hmac"
	"crypto/sha512"
	"encoding/hex"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// taskService returns the URL of a task that is signed with "key", and the requests that runs send it.
func (f *fixture) taskService() (string, <-chan tfe.RunTaskRequest) {
	requests := make(chan tfe.RunTaskRequest, 8)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, signature := must(io.ReadAll(r.Body)), hmac.New(sha512.New, []byte("key"))
		signature.Write(body)
		equal(f.t, "signature", r.Header.Get("X-TFC-Task-Signature"), hex.EncodeToString(signature.Sum(nil)))
		var request tfe.RunTaskRequest
		if check(json.Unmarshal(body, &request)); request.RunID != "" {
			requests <- request
		}
	}))
	f.t.Cleanup(server.Close)
	return server.URL, requests
}

func (f *fixture) report(request tfe.RunTaskRequest, status tfe.TaskResultStatus, outcomes ...*tfe.TaskResultOutcome) error {
	return f.api.RunTasksIntegration.Callback(f.t.Context(), request.TaskResultCallbackURL, request.AccessToken,
		tfe.TaskResultCallbackRequestOptions{Status: status, Message: "reported", Outcomes: outcomes})
}

func (f *fixture) attachTask(w *tfe.Workspace, url string, level tfe.TaskEnforcementLevel, stages ...tfe.Stage) *tfe.RunTask {
	task := must(f.api.RunTasks.Create(f.t.Context(), org, tfe.RunTaskCreateOptions{
		Name: "scan-" + w.Name, Category: "task", URL: url, HMACKey: new("key"),
	}))
	must(f.api.WorkspaceRunTasks.Create(f.t.Context(), w.ID, tfe.WorkspaceRunTaskCreateOptions{
		EnforcementLevel: level, RunTask: &tfe.RunTask{ID: task.ID}, Stages: &stages,
	}))
	return task
}

func (f *fixture) statusWithToken(url, token string) int {
	request := must(http.NewRequestWithContext(f.t.Context(), http.MethodGet, url, nil))
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := f.HTTPClient().Do(request)
	check(err)
	check(response.Body.Close())
	return response.StatusCode
}

func (f *fixture) firstStage(r *tfe.Run) *tfe.TaskStage {
	return must(f.api.TaskStages.Read(f.t.Context(), r.TaskStages[0].ID, &tfe.TaskStageReadOptions{
		Include: []tfe.TaskStageIncludeOpt{tfe.TaskStageTaskResults, tfe.PolicyEvaluationsTaskResults},
	}))
}

func TestTaskIsCalledAtEachStage(t *testing.T) {
	f := start(t, sandbox.Options{})
	w, stages := f.scripted("app"), []tfe.Stage{tfe.PrePlan, tfe.PostPlan, tfe.PreApply, tfe.PostApply}
	url, requests := f.taskService()
	f.attachTask(w, url, tfe.Mandatory, stages...)
	r := f.run(w, autoApply)
	equal(t, "stages from the start", len(r.TaskStages), 4)
	for _, stage := range stages {
		request := <-requests
		f.reach(r, tfe.RunStatus(stage+"_running"))
		equal(t, "request", request.Stage+request.RunID+request.WorkspaceName, string(stage)+r.ID+"app")
		equal(t, "configuration", f.statusWithToken(request.ConfigurationVersionDownloadURL, request.AccessToken), 200)
		equal(t, "with another token", f.statusWithToken(request.ConfigurationVersionDownloadURL, f.Token()), 401)
		equal(t, "anything else", f.statusWithToken("https://"+f.Hostname()+"/api/v2/workspaces/"+w.ID, request.AccessToken), 404)
		if equal(t, "has a plan", request.PlanJSONAPIURL != "", stage != tfe.PrePlan); stage != tfe.PrePlan {
			equal(t, "plan", f.statusWithToken(request.PlanJSONAPIURL, request.AccessToken), 200)
		}
		f.expect("PATCH", "task-results/"+request.TaskResultID+"/callback", document("task-results", `"status":"passed"`), 401, "")
		check(f.report(request, tfe.TaskRunning))
		if stage == tfe.PostApply {
			check(f.report(request, tfe.TaskFailed))
		} else {
			check(f.report(request, tfe.TaskPassed))
		}
		refused(t, f.report(request, tfe.TaskPassed), "cannot change")
	}
	f.reach(r, tfe.RunApplied)
}

func TestTaskFailureStopsTheRunOnlyIfMandatory(t *testing.T) {
	f := start(t, sandbox.Options{})
	url, requests := f.taskService()
	for level, status := range map[tfe.TaskEnforcementLevel]tfe.RunStatus{tfe.Advisory: tfe.RunApplied, tfe.Mandatory: tfe.RunErrored} {
		w := f.scripted(string(level))
		f.attachTask(w, url, level, tfe.PostPlan)
		r := f.run(w, autoApply)
		check(f.report(<-requests, tfe.TaskFailed))
		equal(t, "the stage failed", f.firstStage(f.reach(r, status)).Status == tfe.TaskStageFailed, level == tfe.Mandatory)
	}
}

func TestSilentTaskTimesOutOrIsCanceled(t *testing.T) {
	f := start(t, sandbox.Options{})
	w := f.scripted("app")
	f.attachTask(w, f.destination(), tfe.Mandatory, tfe.PrePlan, tfe.PreApply)
	r := f.reach(f.run(w, autoApply), tfe.RunPrePlanRunning)
	check(f.api.Runs.Cancel(t.Context(), r.ID, tfe.RunCancelOptions{}))
	equal(t, "result", f.firstStage(f.reach(r, tfe.RunCanceled)).TaskResults[0].Status, "canceled")
	f.expect("GET", "task-stages/"+r.TaskStages[1].ID, "", 200, `"status":"unreachable"`)

	f.SetTaskTimeout(time.Millisecond)
	result := f.firstStage(f.reach(f.run(w, autoApply), tfe.RunErrored)).TaskResults[0]
	equal(t, "timed out", result.Status == tfe.TaskErrored && strings.Contains(result.Message, "did not report"), true)
}

func TestTaskOffLoopbackIsReportedAndStopsNothing(t *testing.T) {
	f := start(t, sandbox.Options{})
	w := f.scripted("app")
	f.attachTask(w, "https://scanner.sandbox.test", tfe.Mandatory, tfe.PostPlan)
	result := f.firstStage(f.reach(f.run(w, autoApply), tfe.RunApplied)).TaskResults[0]
	equal(t, "not called", result.Status == tfe.TaskUnreachable && strings.Contains(result.Message, "not on loopback"), true)
}

func TestGlobalTaskAppliesToEveryWorkspaceWhileEnabled(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	url, requests := f.taskService()
	task := f.attachTask(f.workspace("other"), url, tfe.Advisory, tfe.PostPlan)
	must(f.api.RunTasks.Update(ctx, task.ID, tfe.RunTaskUpdateOptions{Global: &tfe.GlobalRunTaskOptions{
		Enabled: new(true), Stages: &[]tfe.Stage{tfe.PrePlan}, EnforcementLevel: new(tfe.Mandatory),
	}}))
	w := f.scripted("app")
	r := f.run(w, autoApply)
	check(f.report(<-requests, tfe.TaskFailed))
	equal(t, "plan", f.reach(r, tfe.RunErrored).Plan.Status, tfe.PlanUnreachable)

	_, err := f.api.RunTasks.Update(ctx, task.ID, tfe.RunTaskUpdateOptions{AgentPool: &tfe.AgentPool{ID: "apool-absent"}})
	refused(t, err, "agent pool does not exist")
	must(f.api.RunTasks.Update(ctx, task.ID, tfe.RunTaskUpdateOptions{Enabled: new(false)}))
	equal(t, "stages", len(f.run(w, autoApply).TaskStages), 0)
}
