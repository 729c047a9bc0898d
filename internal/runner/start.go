package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// start leaves j with a run: one that an earlier process left behind, or a new one.
func (j *job) start(ctx context.Context) error {
	// Otherwise a twin request could take this one's new run for an abandoned one.
	unlock, err := j.client.Lock(ctx, "start a run in "+j.request.WorkspaceID)
	if err != nil {
		return err
	}
	defer unlock()

	w, err := j.client.WorkspaceStatus(ctx, j.request.WorkspaceID)
	if err != nil {
		return err
	}
	j.Workspace = w
	if w.ExecutionMode == "local" {
		return errors.New(`its execution mode is local, so the server runs nothing there. Set execution_mode to "remote" or "agent"`)
	}
	current, err := j.client.CurrentRun(ctx, w)
	if err != nil {
		return err
	}
	run, err := j.abandonedRun(ctx, current)
	verb := "Resuming"
	if err == nil && run.ID == "" {
		verb = "Started"
		run, err = j.create(ctx, current)
	}
	if err != nil {
		return err
	}
	j.Run, j.URL = run, j.client.RunURL(w, run.ID)
	j.report(ctx, "%s run %s in workspace %q: %s", verb, run.ID, w.Name, j.URL)
	return nil
}

// abandonedRun finds and claims a run of this request that nobody follows. Its ID is blank if there is none.
func (j *job) abandonedRun(ctx context.Context, current api.Run) (api.Run, error) {
	if j.request.ResumeID != "" {
		run, err := j.client.Run(ctx, j.request.ResumeID)
		if err != nil && !errors.Is(err, api.ErrNotFound) {
			return api.Run{}, err
		}
		// Where the server keeps no message, the caller's word for the key stands.
		run.Message = cmp.Or(run.Message, j.request.Mark())
		if err == nil && (api.RunSucceeded(run.Status) && j.isMine(run) || j.isResumable(run)) && j.client.ClaimRun(run.ID) {
			return run, nil
		}
	}
	if j.isResumable(current) && j.client.ClaimRun(current.ID) {
		return current, nil
	}

	var candidates []api.Run
	var err error
	switch w := j.Workspace; {
	case j.client.CreatedHere(w.ID):
	case j.request.Mode == ModePlan:
		candidates, err = j.client.EarlierPlans(ctx, w)
	case w.Locked || current.ID != "" && !current.Finished():
		candidates, err = j.client.UnfinishedRuns(ctx, w.ID)
	}
	for _, listed := range slices.Backward(candidates) {
		if j.isResumable(listed) && j.client.ClaimRun(listed.ID) {
			return listed, nil
		}
	}
	return api.Run{}, err
}

func (j *job) isMine(run api.Run) bool {
	if !strings.HasSuffix(run.Message, j.request.Mark()) {
		return false
	}
	// A request for the current code is not served by a run of older code.
	wantsCurrent := j.request.ConfigurationVersionID == "" && j.request.Upload == nil
	current := j.Workspace.CurrentConfigurationVersionID
	return !wantsCurrent || current == "" || current == run.ConfigurationVersionID
}

func (j *job) isResumable(run api.Run) bool {
	return j.isMine(run) && !run.Finished() && run.CanceledAt.IsZero()
}

func (j *job) create(ctx context.Context, current api.Run) (api.Run, error) {
	if j.request.Mode != ModePlan {
		if err := j.clearTheWay(ctx, current); err != nil {
			return api.Run{}, err
		}
	}
	versionID, err := j.chooseCode(ctx)
	if err != nil {
		return api.Run{}, err
	}
	deadline := time.Now().Add(j.timing.Settle)
	for {
		run, err := j.client.CreateRun(ctx, j.Workspace.ID, versionID, j.request.options())
		missing := api.Mentions(err, "configuration version is missing")
		coming := api.Mentions(err, "still being processed") || missing && j.Workspace.VCSRepo != nil
		switch {
		case coming && time.Now().Before(deadline):
		case missing:
			return run, ErrNoCode
		case errors.Is(err, api.ErrNotFound), errors.Is(err, api.ErrForbidden):
			return run, fmt.Errorf("%w.\n\nStarting a run needs a user or team token with permission to queue it; an organization token cannot", err)
		default:
			return run, err
		}
		if err := api.Sleep(ctx, 2*j.timing.Poll); err != nil {
			return run, err
		}
	}
}
