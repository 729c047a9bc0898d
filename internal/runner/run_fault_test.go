package runner_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

var lostReplies = map[string]sandbox.Fault{
	"dropped":         {AfterCommit: true, Drop: true},
	"500":             {AfterCommit: true, Status: http.StatusInternalServerError},
	"502":             {AfterCommit: true, Status: http.StatusBadGateway},
	"garbled":         {AfterCommit: true, Status: http.StatusCreated, Body: `{"data":`},
	"never committed": {Status: http.StatusBadGateway},
}

func TestLostCreateReplyMakesOneRun(t *testing.T) {
	t.Parallel()
	for name, fault := range lostReplies {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, onHCP)
			// An earlier run with the same key must not be taken for the new one.
			earlier := f.run(runner.Request{}).ends("applied")
			fault.Method, fault.Path, fault.Times = http.MethodPost, "/runs$", 1
			f.Sandbox.Inject(fault)
			acctest.Equal(t, "taking the earlier run", f.run(runner.Request{}).ends("applied").ID == earlier.ID, false)
			f.Sandbox.Inject(fault)
			f.run(runner.Request{Mode: runner.ModePlan}).ends("planned_and_finished")
			f.API.ExpectRuns(f.workspace, "applied", "applied", "planned_and_finished")
		})
	}
}

func TestLostOrRefusedConfirmationIsLookedInto(t *testing.T) {
	f := newFixture(t, onHCP)
	faults := []sandbox.Fault{{Status: http.StatusConflict}}
	for _, fault := range lostReplies {
		faults = append(faults, fault)
	}
	for _, fault := range faults {
		fault.Path, fault.Times = confirmPath, 1
		f.Sandbox.Inject(fault)
		f.run(runner.Request{}).ends("applied")
	}
	acctest.Equal(t, "runs", len(f.API.Runs(f.workspace)), len(faults))
}

func TestConfirmationThatKeepsFailingDiscardsTheRun(t *testing.T) {
	f := newFixture(t, onHCP)
	for _, status := range []int{http.StatusNotFound, http.StatusConflict} {
		remove := f.Sandbox.Inject(sandbox.Fault{Path: confirmPath, Status: status})
		f.run(runner.Request{}).fails(fmt.Sprint("answered ", status), "permission to apply", "The run was discarded")
		remove()
	}
}

func TestPollingSurvivesPassingFaults(t *testing.T) {
	f := newFixture(t, onHCP)
	for status, times := range map[int]int{http.StatusServiceUnavailable: 5, http.StatusTooManyRequests: 3, http.StatusNotFound: 2} {
		f.Sandbox.Inject(sandbox.Fault{Path: runPath, Status: status, Skip: 1, Times: times})
		f.run(runner.Request{}).ends("applied")
	}
}

func TestLosingSightOfARunFailsAndDoesNotRepeatIt(t *testing.T) {
	t.Parallel()
	for _, status := range []int{http.StatusUnauthorized, http.StatusNotFound} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			f := newFixture(t, onHCP)
			remove := f.Sandbox.Inject(sandbox.Fault{Path: runPath, Status: status})
			f.run(runner.Request{}).fails("could no longer be read", fmt.Sprint("answered ", status), "/runs/run-")
			acctest.Equal(t, "polls", f.Count(http.MethodGet, runPath), 3)
			remove()
			f.run(runner.Request{}).ends("applied")
			f.API.ExpectRuns(f.workspace, "applied")
			acctest.Equal(t, "run lists", f.Count(http.MethodGet, runListPath), 0)
		})
	}
}

// abandon leaves an unconfirmed run behind, as a killed process does.
func (f fixture) abandon(request runner.Request) string {
	request.Behaviour = runner.Behaviour{Detach: true, ManualConfirm: true, WhenBlocked: runner.BlockedWait}
	got := f.run(request)
	if got.err != nil {
		f.T.Fatal(got.err)
	}
	return got.ID
}

func TestAbandonedRunIsResumedFromTheQueue(t *testing.T) {
	applying, finishApply := sandbox.HoldAt("applying")
	planning, finishPlan := sandbox.HoldAt("planning")
	f := newFixture(t, onHCP, sandbox.RunScript{Hold: applying}, sandbox.RunScript{}, sandbox.RunScript{Hold: planning})
	f.API.QueueRun(f.workspace, `{"auto-apply":true}`)
	plan := runner.Request{Mode: runner.ModePlan}
	applyID, planID := f.abandon(runner.Request{}), f.abandon(plan)

	var waits []func() outcome
	for _, request := range []runner.Request{{}, plan} {
		started := make(chan string, 100)
		request.Progress = func(line string) { started <- line }
		waits = append(waits, f.start(t.Context(), request))
		acctest.Equal(t, "the first word", strings.Fields(<-started)[0], "Resuming")
	}
	finishApply()
	finishPlan()
	acctest.Equal(t, "the apply", waits[0]().ends("applied").ID, applyID)
	acctest.Equal(t, "the plan", waits[1]().ends("planned_and_finished").ID, planID)
}

func TestResumingSkipsTheUpload(t *testing.T) {
	f := newFixture(t, onHCP)
	code, uploads := f.UploadCode(f.workspace, "# module"), 0
	request := runner.Request{Keys: map[string]string{"code": "1"}, Upload: func(context.Context) (string, error) {
		uploads++
		return code, nil
	}}
	id := f.abandon(request)
	acctest.Equal(t, "the run", f.run(request).ends("applied").ID, id)
	acctest.Equal(t, "uploads", uploads, 1)
}

func TestRunOfOtherKeysOrOlderCodeIsNotResumed(t *testing.T) {
	f := newFixture(t, onHCP)
	request := behaving(runner.Behaviour{WhenBlocked: runner.BlockedDiscard})
	f.abandon(runner.Request{Keys: map[string]string{"revision": "old"}})
	f.run(request).ends("applied")
	f.abandon(request)
	f.UploadCode(f.workspace, "# newer")
	f.run(request).ends("applied")
	f.API.ExpectRuns(f.workspace, "discarded", "applied", "discarded", "applied")
}

func TestTwinRequestsGetARunEach(t *testing.T) {
	f := newFixture(t, onHCP)
	client := f.Client()
	first, second := f.startWith(t.Context(), client, runner.Request{}), f.startWith(t.Context(), client, runner.Request{})
	first().ends("applied")
	second().ends("applied")
	f.API.ExpectRuns(f.workspace, "applied", "applied")
}

func TestInterruptDuringCreateLeavesNoOrphan(t *testing.T) {
	f := newFixture(t, onHCP)
	ctx, interrupt := context.WithCancel(t.Context())
	f.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: "/runs$", AfterCommit: true, Hook: func(*http.Request) { interrupt() }})
	f.start(ctx, runner.Request{})().fails("interrupted", "The run was (discarded|canceled)")
}

func TestEchoedVariablesStayOutOfErrors(t *testing.T) {
	f := newFixture(t, onHCP)
	f.Sandbox.Inject(sandbox.Fault{
		Method: http.MethodPost, Status: http.StatusUnprocessableEntity, Body: `{"errors":["bad value hunter2hunter2"]}`,
	})
	f.run(runner.Request{Variables: map[string]string{"password": `"hunter2hunter2"`}}).fails(`bad value \(sensitive\)`)
}

func TestDetachedRunThatCannotBeReadBackIsStillRecorded(t *testing.T) {
	f := newFixture(t, onHCP)
	f.Sandbox.Inject(sandbox.Fault{Path: runPath, Status: http.StatusNotFound})
	got := f.run(behaving(runner.Behaviour{Detach: true})).ends("pending")
	acctest.Equal(t, "the run", f.API.AwaitRun(f.workspace, "applied"), got.ID)
}

func TestNewestCodeIsRunOnAServerThatKeepsNoOrder(t *testing.T) {
	f := newFixture(t, onOTF)
	older, newer := f.UploadCode(f.workspace, "# older"), f.UploadCode(f.workspace, "# newer")
	version := func(id, status string, second int, speculative bool) string {
		return fmt.Sprintf(`{"id":%q,"type":"configuration-versions","attributes":{"status":%q,"speculative":%t,`+
			`"status-timestamps":{"queued-at":"2026-01-01T00:00:0%dZ"}}}`, id, status, speculative, second)
	}
	f.Sandbox.Inject(sandbox.Fault{Path: "/configuration-versions$", Status: http.StatusOK, Body: `{"data":[` + strings.Join([]string{
		version(older, "uploaded", 1, false), version(newer, "uploaded", 2, false),
		version("cv-plan", "uploaded", 3, true), version("cv-empty", "pending", 4, false),
	}, ",") + `]}`})
	f.Sandbox.Inject(sandbox.Fault{Path: "/workspaces/" + f.workspace + "$", Status: http.StatusOK,
		Body: fmt.Sprintf(`{"data":{"id":%q,"type":"workspaces","attributes":{"name":"app"}}}`, f.workspace)})
	acctest.Equal(t, "the code", f.run(runner.Request{}).ends("applied").ConfigurationVersionID, newer)
}
