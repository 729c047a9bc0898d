package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// ForceDeleteWorkspace deletes a workspace whatever it manages. It destroys no infrastructure.
func (c *Client) ForceDeleteWorkspace(ctx context.Context, organization, id string) error {
	return c.workspaceDeleted(ctx, cause(c.tfe.Workspaces.DeleteByID(ctx, id)), organization, id)
}

// SafeDeleteWorkspace deletes a workspace unless it is locked or manages resources; then the
// error is an ErrConflict. It waits while the server is still catching up with the last run.
func (c *Client) SafeDeleteWorkspace(ctx context.Context, organization, id string) error {
	started := time.Now()
	passing := func(err error) bool {
		return errors.Is(err, ErrConflict) && (Mentions(err, "being processed") ||
			time.Since(started) < gracesForLastRun*c.config.Timing.Grace && c.lagsBehindLastRun(ctx, id, Mentions(err, "locked")))
	}
	err := c.retryWhile(ctx, passing, func() error { return cause(c.tfe.Workspaces.SafeDeleteByID(Repeatable(ctx), id)) })
	if errors.Is(err, ErrMissingRoute) || errors.Is(err, ErrNotFound) {
		w, readErr := c.WorkspaceStatus(ctx, id)
		if readErr != nil {
			err = readErr
		} else if w.Permissions.CanForceDelete == nil {
			return c.checkAndDelete(ctx, organization, w)
		}
	}
	return c.workspaceDeleted(ctx, err, organization, id)
}

// gracesForLastRun is how many times Timing.Grace a deletion waits for the effects of a finished run.
const gracesForLastRun = 3

// lagsBehindLastRun reports whether a refusal may pass: the lock of a run that has ended, or else
// the resources that a destroy run has removed.
func (c *Client) lagsBehindLastRun(ctx context.Context, id string, locked bool) bool {
	w, err := c.WorkspaceStatus(ctx, id)
	switch {
	case err != nil:
		return false
	case locked && !w.Locked:
		return true
	case w.CurrentRunID == "" || w.LockedBy.ID != "" && w.LockedBy.Type != "runs":
		return false
	}
	run, err := c.Run(ctx, w.CurrentRunID)
	return err == nil && (locked && run.Finished() || run.Destroy && run.Status == "applied" && len(run.TargetAddrs) == 0)
}

func (c *Client) workspaceDeleted(ctx context.Context, err error, organization, id string) error {
	return c.deleted(ctx, err, id, InOrganization(organization), func() error { return errorOf(c.WorkspaceStatus(ctx, id)) })
}

// checkAndDelete stands in for safe deletion on a server that lacks it.
func (c *Client) checkAndDelete(ctx context.Context, organization string, w Workspace) error {
	// Such a server may release a run's lock only a moment after the run has ended.
	for deadline := time.Now().Add(c.config.Timing.Grace); w.Locked; {
		if w.CurrentRunID == "" || time.Now().After(deadline) {
			return &Error{Kind: ErrConflict, Reason: "the workspace is locked"}
		}
		err := Sleep(ctx, c.config.Timing.Poll)
		if err == nil {
			w, err = c.WorkspaceStatus(Polling(ctx), w.ID)
		}
		if err != nil {
			return err
		}
	}
	count, err := c.CountManagedResources(ctx, w)
	if err != nil {
		return fmt.Errorf("the server has no safe deletion, and checking the workspace's state failed: %w", err)
	}
	if count > 0 {
		return &Error{Kind: ErrConflict, Reason: fmt.Sprintf("the workspace still manages %d resources", count)}
	}
	return c.ForceDeleteWorkspace(ctx, organization, w.ID)
}

// CountManagedResources counts the resource instances in the workspace's current state. It reads
// the state itself: the server's own count lags behind, and on some servers is always zero.
func (c *Client) CountManagedResources(ctx context.Context, w Workspace) (int, error) {
	version, err := c.tfe.StateVersions.ReadCurrent(ctx, w.ID)
	if err = cause(err); errors.Is(err, ErrNotFound) && w.CurrentStateVersionID == "" && w.ResourceCount == 0 {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	content, err := c.DownloadState(ctx, version.DownloadURL)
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
