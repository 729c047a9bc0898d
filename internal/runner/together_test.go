package runner_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const (
	workspaceListPath = `/workspaces$`
	runsTogether      = 8
)

// startTogether starts runs from one process, and returns once all of them plan. The first may destroy nothing, and would.
func (f fixture) startTogether() (release func(), waits []func() outcome) {
	hold, release := sandbox.HoldAt("planning")
	f.T.Cleanup(release)
	f.Sandbox.ScriptAllRuns(sandbox.RunScript{Hold: hold, Changes: &sandbox.Changes{Add: 1, Destroy: 1}})
	client := f.Client()
	for n := range runsTogether {
		request := runner.Request{WorkspaceID: f.RunnableWorkspace(fmt.Sprint("together", n))}
		if n == 0 {
			request.MaxDestructions = new(int64(0))
		}
		waits = append(waits, f.startWith(f.T.Context(), client, request))
		f.API.AwaitRun(request.WorkspaceID, "planning")
	}
	return release, waits
}

func expectAllToEnd(waits []func() outcome) {
	waits[0]().fails("would destroy 1 resources")
	for _, wait := range waits[1:] {
		ended := wait().ends("applied")
		acctest.Equal(ended.t, "the additions", ended.Counts.Additions, 1)
	}
}

func TestManyRunsArePolledTogether(t *testing.T) {
	f := newFixture(t, onHCP)
	release, waits := f.startTogether()
	awaitLists := func(n int) {
		f.Sandbox.ResetRequests()
		acctest.Eventually(t, "the workspaces are listed", func() bool { return f.Count(http.MethodGet, workspaceListPath) >= n })
	}
	awaitLists(3)
	awaitLists(5)
	if singles := f.Count(http.MethodGet, runPath); singles >= runsTogether { // The last may have been on their way.
		t.Errorf("%d runs were read singly during five lists", singles)
	}
	release()
	expectAllToEnd(waits)
	acctest.Equal(t, "confirmations", f.Count(http.MethodPost, confirmPath), runsTogether-1)
}

func TestManyRunsEndWhereTheListDoesNotServe(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]sandbox.Fault{
		"refused": {Status: http.StatusBadRequest},
		"empty":   {Status: http.StatusOK, Body: `{"data":[]}`},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, onHCP)
			fault.Method, fault.Path = http.MethodGet, workspaceListPath
			f.Sandbox.Inject(fault)
			release, waits := f.startTogether()
			f.awaitPolls(2 * runsTogether)
			release()
			expectAllToEnd(waits)
		})
	}
}

func TestRequestsOfOneRun(t *testing.T) {
	f := newFixture(t, sandbox.Quirks{StateProcessedBeforeApplied: true},
		sandbox.RunScript{Outputs: map[string]sandbox.Output{"zones": {Value: `["a"]`, Type: `["set","string"]`}}})
	outputs, err := runner.RunOutputs(t.Context(), f.Client(), f.run(runner.Request{}).ends("applied").Result, nil)
	acctest.Must(t, err)
	acctest.Equal(t, "the output's type", outputs.Plain["zones"].Type().FriendlyName(), "set of string")
	// A pending run's queue may be examined, which reads the workspace again.
	others := f.Count(http.MethodGet, "^/api/") - f.Count(http.MethodGet, runPath) - f.Count(http.MethodGet, "/ws-[^/]+$")
	acctest.Equal(t, "the other reads, of variables and of state", others, 2)
}
