package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

var errLocal = errors.New(`its execution mode is local, so the server runs nothing there. Set execution_mode to "remote" or "agent"`)

// start leaves j with a run: one that an earlier process left behind, or a new one.
func (j *job) start(ctx context.Context) error {
	// Otherwise a twin request could take this one's new run for an abandoned one.
	unlock, err := j.client.Lock(ctx, "start a run in "+j.request.WorkspaceID)
	if err != nil {
		return err
	}
	defer unlock()

	w, err := j.client.Workspaces().BeforeRun(ctx, j.request.WorkspaceID)
	if err != nil {
		return err
	}
	j.Workspace = w
	if w.ExecutionMode == "local" {
		return errLocal
	}
	current, err := j.client.Runs().Current(ctx, w)
	if err != nil {
		return err
	}
	if j.inputs, err = readInputs(ctx, j.client, w); err != nil {
		return err
	}
	j.origin = j.newOrigin()
	run, err := j.takeUp(ctx, current)
	verb := "Resuming"
	j.TakenUp = run.ID != ""
	if err == nil && run.ID == "" {
		verb = "Started"
		run, err = j.create(ctx, current)
	}
	if err != nil {
		return err
	}
	j.Run, j.URL = run, j.client.Runs().URL(w, run.ID)
	j.report(ctx, "%s run %s in workspace %q: %s", verb, run.ID, w.Name, j.URL)
	return nil
}

func (j *job) create(ctx context.Context, current api.Run) (api.Run, error) {
	if j.request.Mode != ModePlan {
		if err := j.awaitFreeQueue(ctx, current); err != nil {
			return api.Run{}, err
		}
	}
	versionID, err := j.chooseCode(ctx)
	if err != nil {
		return api.Run{}, err
	}
	j.origin.code = codeTag(knownIdentity(j.client, versionID))
	if j.origin.code == "" && versionID == current.ConfigurationVersionID {
		j.origin.code = originOf(current).code
	}
	deadline := time.Now().Add(j.timing.Settle)
	for {
		run, err := j.client.Runs().Create(ctx, j.Workspace.ID, versionID, j.request.options(j.origin))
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
