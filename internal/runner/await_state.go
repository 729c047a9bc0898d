package runner

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// currentStateAfter reads the workspace's current state, once that is the run's own or a later one.
// A run can report "applied" first. One that ended long ago is taken to have written no state.
func currentStateAfter(ctx context.Context, client *api.Client, result Result) (api.StateVersion, error) {
	timing := client.Timing()
	for started := time.Now(); ; ctx = api.Polling(ctx) {
		version, err := client.StateVersions().CurrentWithOutputs(ctx, result.Workspace)
		hidden := errors.Is(err, api.ErrNotFound) || errors.Is(err, api.ErrForbidden)
		expected := result.Status == "applied" && result.HasChanges && client.Age(result.Timestamps.Latest()) < timing.Settle
		if !expected || err != nil && !hidden {
			return version, err
		}

		var arrived bool
		var checkErr error
		if hidden {
			arrived, checkErr = workspaceShowsState(ctx, client, result)
		} else {
			arrived, checkErr = isOwnOrLater(ctx, client, version, result.Run)
		}
		switch {
		case checkErr != nil:
			// Flattened, so that it cannot pass for a workspace without state.
			return version, errors.New("looking for the run's state: " + checkErr.Error())
		case arrived && hidden:
			return client.StateVersions().Current(ctx, result.Workspace) // It may have come between the two reads.
		case arrived:
			return version, nil
		case time.Since(started) > timing.Retry:
			return version, errors.New("the server does not show the state that the run wrote yet")
		}
		if err := api.Sleep(ctx, timing.Poll); err != nil {
			return version, err
		}
	}
}

func isOwnOrLater(ctx context.Context, client *api.Client, version api.StateVersion, run api.Run) (bool, error) {
	switch version.RunID {
	case run.ID:
		return true, nil
	case "":
		began, err := time.Parse(time.RFC3339, run.Timestamps["applying-at"])
		if err != nil {
			began = run.CreatedAt
		}
		return !version.CreatedAt.Before(began.Truncate(time.Second)), nil
	default:
		return cameLater(ctx, client, version, run)
	}
}

// workspaceShowsState does without the permission to read state.
func workspaceShowsState(ctx context.Context, client *api.Client, result Result) (bool, error) {
	w, err := client.Workspaces().Status(ctx, result.Workspace.ID)
	if err != nil || w.CurrentStateVersionID == "" {
		return false, err
	}
	if w.CurrentRunID != result.ID {
		return true, nil
	}
	written, err := client.StateVersions().AppliedIDs(ctx, result.Apply)
	return written == nil || slices.Contains(written, w.CurrentStateVersionID), err
}
