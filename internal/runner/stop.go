package runner

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// gracesToStop is how many times Timing.Grace a run is given to wind down.
const gracesToStop = 3

// stop discards or cancels the run, even after ctx has ended, and says what became of it.
// It never forces a cancel, which can lose state.
func (j *job) stop(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), gracesToStop*j.timing.Grace)
	defer cancel()
	const comment = "Stopped by terraform-provider-hcptf."

	var discarded, canceled, denied bool
	var failure error
	for ctx.Err() == nil {
		run, err := j.client.Runs().Get(ctx, j.ID)
		if err == nil {
			j.Run = run
		}
		switch {
		case err != nil:
		case run.Status == "discarded" || run.Status == "canceled":
			return "The run was " + run.Status
		case run.Finished():
			return "The run ended as " + run.Status
		case run.Actions.Discardable && !discarded:
			err = j.client.Runs().Discard(ctx, j.ID, comment)
			discarded = err == nil
		case run.Actions.Cancelable && !canceled && !discarded:
			err = j.client.Runs().Cancel(ctx, j.ID, comment)
			canceled = err == nil
		}
		// The run can be read, so a 404 for an action on it is a refusal.
		denied = run.ID != "" && api.IsUnavailable(err)
		if err != nil && ctx.Err() == nil {
			if failure = err; !mayHaveMovedOn(err) {
				break
			}
		}
		_ = api.Sleep(ctx, j.timing.Poll) // The loop's condition ends the wait.
	}
	switch {
	case discarded || canceled:
		return fmt.Sprintf("The server accepted the request to stop the run, which was still %s when last seen", j.Status)
	case denied && j.PlanOnly:
		return fmt.Sprintf("The run is still %s, because this token may not stop it. It changes nothing, and will end by itself", j.Status)
	case denied:
		return fmt.Sprintf("The run is still %s, because this token may not stop it: that takes the right to apply runs", j.Status)
	case failure != nil:
		return fmt.Sprintf("The run is still %s, because stopping it failed: %s", j.Status, failure)
	default:
		return fmt.Sprintf("The run is still %s: the server offered no way to stop it", j.Status)
	}
}

// waitingHint says what a run in that status was probably waiting for.
func (j *job) waitingHint() string {
	queued := strings.HasSuffix(j.Status, "_queued") || strings.HasPrefix(j.Status, "queuing") ||
		j.Status == "pending" && j.obstacle.description == ""
	switch {
	case j.AwaitsOverride():
		return "Nobody overrode its failed policy or task"
	case j.Actions.Confirmable && j.request.ManualConfirm:
		return "Nobody confirmed it"
	case !queued:
		return ""
	case os.Getenv("TFC_RUN_ID") != "":
		return "No worker took it. This apply is itself a run, and holds a worker or agent while it waits: " +
			"if that is the only one, the two wait for each other. Add capacity, or set wait = false"
	case j.Workspace.ExecutionMode == "agent":
		return "No agent of pool " + j.Workspace.AgentPoolID + " took it"
	default:
		return "No worker took it; the organization may be at its limit of concurrent runs"
	}
}
