// Package runner uploads code, starts runs, sees them to their end and reads their outputs.
// It knows nothing of the plugin framework.
package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// Result is a run as it was last seen. Its ID is blank if none was started.
type Result struct {
	api.Run

	Workspace api.Workspace
	URL       string
	// Counts is nil until the plan has ended, and when the server will not tell.
	Counts *api.Counts
	// TakenUp is true for a run that an earlier process started.
	TakenUp bool
}

// job is one request on its way through the server.
type job struct {
	Result

	request Request
	origin  origin
	// inputs are those from just before the run was started.
	inputs inputs
	client *api.Client
	timing api.Timing
	// obstacle is what last kept the run waiting.
	obstacle obstacle
}

// Run starts a run, or takes up the one that an earlier process lost, and sees it to its end.
// When ctx ends, the run is stopped. The result is filled as far as possible even with an error.
func Run(ctx context.Context, client *api.Client, request Request) (Result, error) {
	if _, err := request.Unsafe(request.mode()); err != nil {
		return Result{}, err
	}
	client.Ledger().BeginApplying() // An action starts a run without applying any resource.
	j := &job{request: request, client: client, timing: client.Timing()}
	ctx = hidingVariables(ctx, request.work().Variables)
	for attempt := int64(0); ; attempt++ {
		if err := j.start(ctx); err != nil {
			return j.Result, j.notStarted(ctx, err)
		}
		err := j.follow(ctx)
		if err == nil {
			return j.Result, nil
		}
		if j.Status != "errored" || attempt == request.Retries || ctx.Err() != nil {
			return j.Result, j.failure(err, attempt+1)
		}
		j.report(ctx, "Run %s errored; starting retry %d of %d", j.ID, attempt+1, request.Retries)
		j.Result = Result{Workspace: j.Workspace}
	}
}

// Read looks once at an existing run of the workspace.
func Read(ctx context.Context, client *api.Client, w api.Workspace, runID string) (Result, error) {
	run, err := client.Runs().Get(ctx, runID)
	if err != nil {
		return Result{}, err
	}
	j := &job{client: client, Result: Result{Run: run, Workspace: w, URL: client.Runs().URL(w, runID)}}
	if api.RunSucceeded(run.Status) {
		_ = j.count(ctx) // Counts are only for show here.
	}
	return j.Result, nil
}

func (j *job) count(ctx context.Context) error {
	if j.Counts != nil {
		return nil
	}
	var counts api.Counts
	// Only its end proves a plan empty; before that, has-changes may just be missing.
	if j.HasChanges || !j.Finished() {
		var err error
		if counts, err = j.client.Phases().PlanCounts(ctx, j.Plan); err != nil {
			return err
		}
	}
	j.Counts = &counts
	return nil
}

func (j *job) report(ctx context.Context, format string, values ...any) {
	line := fmt.Sprintf(format, values...)
	tflog.Info(ctx, line)
	if j.request.Progress != nil {
		j.request.Progress(line)
	}
}

func (j *job) notStarted(ctx context.Context, err error) error {
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return fmt.Errorf("%s before a run was started%s", whyEnded(ctx), j.obstacle.asClause())
	}
	return err
}

func (j *job) failure(err error, attempts int64) error {
	where := "Run: " + j.URL
	if attempts > 1 {
		where = fmt.Sprintf("Last of %d runs: %s", attempts, j.URL)
	}
	// The line break keeps a full stop off the URL.
	return fmt.Errorf("%w\n\n%s\n", err, where) //nolint:staticcheck // See above.
}

func whyEnded(ctx context.Context) string {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return "the time that timeouts allows ran out"
	}
	return "the operation was interrupted"
}

func sentences(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, strings.TrimRight(part, ".")+".")
		}
	}
	return strings.Join(kept, " ")
}
