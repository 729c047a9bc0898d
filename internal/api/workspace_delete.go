package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// ForceDelete deletes a workspace whatever it manages. It destroys no infrastructure.
func (ns Workspaces) ForceDelete(ctx context.Context, organization, id string) error {
	return ns.confirmDelete(ctx, cause(ns.client.tfe.Workspaces.DeleteByID(ctx, id)), organization, id)
}

// SafeDelete deletes a workspace unless it is locked or manages resources; then the
// error is an ErrConflict. It waits while the server is still catching up with the last run.
func (ns Workspaces) SafeDelete(ctx context.Context, organization, id string) error {
	started := time.Now()
	passing := func(err error) bool {
		return errors.Is(err, ErrConflict) && (Mentions(err, "being processed") ||
			time.Since(started) < gracesForLastRun*ns.client.config.Timing.Grace && ns.lagsBehindLastRun(ctx, id, Mentions(err, "locked")))
	}
	err := ns.client.retryWhile(ctx, passing, func() error { return cause(ns.client.tfe.Workspaces.SafeDeleteByID(Repeatable(ctx), id)) })
	if errors.Is(err, ErrMissingRoute) || errors.Is(err, ErrNotFound) {
		w, readErr := ns.Status(ctx, id)
		if readErr != nil {
			err = readErr
		} else if w.Permissions.CanForceDelete == nil {
			return ns.checkAndDelete(ctx, organization, w)
		}
	}
	return ns.confirmDelete(ctx, err, organization, id)
}

// gracesForLastRun is how many times Timing.Grace a deletion waits for the effects of a finished run.
const gracesForLastRun = 3

// lagsBehindLastRun reports whether a refusal may pass: the lock of a run that has ended, or else
// the resources that a destroy run has removed.
func (ns Workspaces) lagsBehindLastRun(ctx context.Context, id string, locked bool) bool {
	w, err := ns.Status(ctx, id)
	switch {
	case err != nil:
		return false
	case locked && !w.Locked:
		return true
	case w.CurrentRunID == "" || w.LockedBy.ID != "" && w.LockedBy.Type != "runs":
		return false
	}
	run, err := ns.client.Runs().Get(ctx, w.CurrentRunID)
	return err == nil && (locked && run.Finished() || run.Destroy && run.Status == "applied" && len(run.TargetAddrs) == 0)
}

func (ns Workspaces) confirmDelete(ctx context.Context, err error, organization, id string) error {
	return ns.client.confirmDelete(err, InWorkspace(id), func() error {
		return ns.client.ConfirmGone(ctx, errorOf(ns.Status(ctx, id)), InWorkspace(id), InOrganization(organization))
	})
}

// checkAndDelete stands in for safe deletion on a server that lacks it.
func (ns Workspaces) checkAndDelete(ctx context.Context, organization string, w Workspace) error {
	// Such a server may release a run's lock only a moment after the run has ended.
	for deadline := time.Now().Add(ns.client.config.Timing.Grace); w.Locked; {
		if w.CurrentRunID == "" || time.Now().After(deadline) {
			return &Error{Kind: ErrConflict, Reason: "the workspace is locked"}
		}
		err := Sleep(ctx, ns.client.config.Timing.Poll)
		if err == nil {
			w, err = ns.Status(Polling(ctx), w.ID)
		}
		if err != nil {
			return err
		}
	}
	count, err := ns.CountManagedResources(ctx, w)
	if err != nil {
		return fmt.Errorf("the server has no safe deletion, and checking the workspace's state failed: %w", err)
	}
	if count > 0 {
		return &Error{Kind: ErrConflict, Reason: fmt.Sprintf("the workspace still manages %d resources", count)}
	}
	return ns.ForceDelete(ctx, organization, w.ID)
}

// CountManagedResources counts the resource instances in the workspace's current state. It reads
// the state itself: the server's own count lags behind, and on some servers is always zero.
func (ns Workspaces) CountManagedResources(ctx context.Context, w Workspace) (int, error) {
	// To a token that may not read state, a workspace need not show that it has any.
	if err := ns.client.CheckRight(w, ReadState); err != nil && w.CurrentRunID != "" {
		return 0, err
	}
	version, err := ns.client.StateVersions().Current(ctx, w)
	if errors.Is(err, ErrNotFound) && w.CurrentStateVersionID == "" && w.ResourceCount == 0 {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	content, err := ns.client.Storage().DownloadState(ctx, version.DownloadURL)
	if err != nil {
		return 0, err
	}
	var state struct {
		Version   int
		Resources []struct {
			Mode      string
			Instances []struct{}
		}
	}
	if json.Unmarshal(content, &state) != nil || state.Version != 4 {
		return 0, &Error{Kind: ErrMalformed, Reason: "state version " + version.ID + " is encrypted or of an unknown format"}
	}
	count := 0
	for _, resource := range state.Resources {
		if resource.Mode == "managed" {
			count += len(resource.Instances)
		}
	}
	return count, nil
}
