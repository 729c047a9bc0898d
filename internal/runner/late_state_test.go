package runner_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func outputting(n string) sandbox.RunScript {
	return sandbox.RunScript{Outputs: map[string]sandbox.Output{"n": {Value: n}}}
}

func TestOutputsWaitForTheStateOfTheirRun(t *testing.T) {
	t.Parallel()
	late := sandbox.Quirks{StateArrivesAfterApplied: true, EmptyOutputsWhileProcessing: true}
	for name, c := range map[string]struct {
		quirks      sandbox.Quirks
		outputsOnly bool
	}{
		"late":                                 {late, false},
		"late, to a token that reads no state": {sandbox.Quirks{StateArrivesAfterApplied: true}, true},
		"late, and naming no run":              {sandbox.Quirks{StateArrivesAfterApplied: true, OTF: true}, false},
	} {
		t.Run(name, func(t *testing.T) {
			f := newSlowFixture(t, c.quirks, outputting("1"), outputting("2"))
			f.Timing.Retry = time.Minute
			if c.outputsOnly {
				f.Sandbox.Inject(sandbox.Fault{Path: "state-version$|/state-versions/", Status: http.StatusNotFound})
			}
			for _, want := range []string{`{"n" = 1}`, `{"n" = 2}`} {
				if c.quirks.OTF {
					// Only the time tells whose a state is, and runs are timed to the second.
					time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
				}
				outputs := f.outputsOf(f.run(runner.Request{}).ends("applied"), nil)
				acctest.Equal(t, "the outputs", runner.Literal(cty.ObjectVal(outputs.Plain)), want)
			}
		})
	}
}

func TestStateThatIsProcessedInTimeIsNotPolled(t *testing.T) {
	f := newSlowFixture(t, sandbox.Quirks{StateProcessedBeforeApplied: true}, outputting("1"))
	acctest.Equal(t, "outputs", len(f.outputsOf(f.run(runner.Request{}).ends("applied"), nil).Plain), 1)
	acctest.Equal(t, "reads of the state version", f.Count(http.MethodGet, `/current-state-version$|/state-versions/[^/]+$`), 1)
}

func TestCurrentOutputsAreNotEmptyWhileTheStateIsProcessed(t *testing.T) {
	f := newSlowFixture(t, sandbox.Quirks{EmptyOutputsWhileProcessing: true}, outputting("1"))
	current, err := runner.CurrentOutputs(t.Context(), f.Client(), f.run(runner.Request{}).ends("applied").Workspace, nil)
	acctest.Must(t, err)
	acctest.Equal(t, "outputs", len(current.Plain), 1)
}

func TestSafeDeletionWaitsForWhatADestroyRunLeavesBehind(t *testing.T) {
	t.Parallel()
	for name, quirks := range map[string]sandbox.Quirks{"lock": {LockOutlastsRun: true}, "state": {StateArrivesAfterApplied: true}} {
		t.Run(name, func(t *testing.T) {
			f := newSlowFixture(t, quirks)
			path := "workspaces/" + f.workspace
			f.run(runner.Request{}).ends("applied")
			acctest.Eventually(t, "it is counted", func() bool { return f.API.Get(path).Text("attributes.resource-count") == "1" })
			f.destroy().ends("applied")
			acctest.Must(t, f.Client().Workspaces().SafeDelete(t.Context(), f.Organization, f.workspace))
			acctest.Equal(t, "the workspace's existence", f.API.Exists(path), false)
		})
	}
}
