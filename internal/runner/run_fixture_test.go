package runner_test

import (
	"context"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const (
	runPath     = `/runs/run-[^/]+$`
	runListPath = `/(workspaces|organizations)/[^/]+/runs$`
	confirmPath = `/actions/apply$`
)

var (
	onHCP = sandbox.Quirks{}
	onOTF = sandbox.Quirks{OTF: true}
)

// fixture is a sandbox with one workspace, "app", that has code.
type fixture struct {
	*acctest.Env
	workspace string
}

// newFixture scripts the first runs as given, and lets the rest succeed.
func newFixture(t *testing.T, quirks sandbox.Quirks, scripts ...sandbox.RunScript) fixture {
	t.Helper()
	env := acctest.NewSandbox(t, acctest.WithQuirks(quirks))
	env.Timing.Grace = time.Second
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
	env.Sandbox.ScriptRuns("app", scripts...)
	f := fixture{env, env.RunnableWorkspace("app")}
	env.Sandbox.ResetRequests()
	return f
}

func onBothServers(t *testing.T, test func(*testing.T, sandbox.Quirks)) {
	t.Parallel()
	t.Run("HCP", func(t *testing.T) { test(t, onHCP) })
	t.Run("OTF", func(t *testing.T) { test(t, onOTF) })
}

type outcome struct {
	runner.Result
	err error
	t   testing.TB
}

// start runs a request with a client of its own, as a new process would. It returns the function that waits.
func (f fixture) start(ctx context.Context, request runner.Request) func() outcome {
	return f.startWith(ctx, f.Client(), request)
}

func (f fixture) startWith(ctx context.Context, client *api.Client, request runner.Request) func() outcome {
	if request.WorkspaceID == "" {
		request.WorkspaceID = f.workspace
	}
	done := make(chan outcome, 1)
	go func() {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Minute) // Only turns a hang into a failure.
		defer cancel()
		result, err := runner.Run(ctx, client, request)
		done <- outcome{result, err, f.T}
	}()
	return func() outcome { return <-done }
}

func (f fixture) run(request runner.Request) outcome { return f.start(f.T.Context(), request)() }

func (f fixture) destroy() outcome {
	result, err := runner.Destroy(f.T.Context(), f.Client(), f.workspace, runner.Behaviour{})
	return outcome{result, err, f.T}
}

// awaitPolls waits until runs have been read n more times.
func (f fixture) awaitPolls(n int) {
	target := f.Count(http.MethodGet, runPath) + n
	acctest.Eventually(f.T, "the run is polled", func() bool { return f.Count(http.MethodGet, runPath) >= target })
}

func (f fixture) act(runID, action string) {
	f.API.Do(http.MethodPost, "runs/"+runID+"/actions/"+action, "")
}

func behaving(behaviour runner.Behaviour) runner.Request { return runner.Request{Behaviour: behaviour} }

func (o outcome) ends(status string) outcome {
	o.t.Helper()
	if o.err != nil || o.Status != status {
		o.t.Fatalf("the run is %q with the error %v, want %q", o.Status, o.err, status)
	}
	return o
}

func (o outcome) fails(patterns ...string) outcome {
	o.t.Helper()
	if o.err == nil {
		o.t.Fatalf("the run is %q, but should have failed", o.Status)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(strings.Join(strings.Fields(o.err.Error()), " ")) {
			o.t.Errorf("the error does not match %q:\n%v", pattern, o.err)
		}
	}
	return o
}
