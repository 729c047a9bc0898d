package api

import (
	"context"
	"errors"
	"net/url"
	"slices"
)

// The run lists allow 30 requests a minute, so everything here avoids them where it can.

const everyOperation = "plan_only,plan_and_apply,save_plan,refresh_only,destroy,empty_apply"

// CurrentRun reads the run that holds the workspace, or that ran last. Its ID is blank if there is none.
func (c *Client) CurrentRun(ctx context.Context, w Workspace) (Run, error) {
	id := w.CurrentRunID
	if w.LockedBy.Type == "runs" {
		id = w.LockedBy.ID
	}
	if id == "" {
		return Run{}, nil
	}
	run, err := c.Run(ctx, id)
	if errors.Is(err, ErrNotFound) {
		return Run{}, nil // Purged.
	}
	return run, err
}

// ClaimRun reserves a run that another process made. It is false if this one made or claimed it.
func (c *Client) ClaimRun(id string) bool {
	_, taken := c.created.LoadOrStore(id, true)
	return !taken
}

// UnfinishedRuns lists the runs of a workspace that have not ended.
func (c *Client) UnfinishedRuns(ctx context.Context, workspaceID string) ([]Run, error) {
	query := url.Values{"filter[status_group]": {"non_final"}, "filter[operation]": {everyOperation}}
	return c.unfinishedRunsAt(ctx, route("workspaces", workspaceID, "runs"), query)
}

// EarlierPlans lists the plan-only runs of a workspace that were under way when this process first
// asked. They never become the current run, so one list of the organization's serves every workspace.
func (c *Client) EarlierPlans(ctx context.Context, w Workspace) ([]Run, error) {
	unlock, err := c.locks.lock(ctx, "earlier plans")
	if err != nil {
		return nil, err
	}
	defer unlock()
	stored, _ := c.earlierPlans.Load(w.Organization)
	plans, listed := stored.([]Run)
	if !listed {
		query := url.Values{"filter[status_group]": {"non_final"}, "filter[operation]": {"plan_only"}}
		plans, err = c.unfinishedRunsAt(ctx, route("organizations", w.Organization, "runs"), query)
		if errors.Is(err, ErrMissingRoute) || errors.Is(err, ErrNotFound) || errors.Is(err, ErrForbidden) {
			return c.UnfinishedRuns(ctx, w.ID)
		}
		if err != nil {
			return nil, err
		}
		c.earlierPlans.Store(w.Organization, plans)
	}
	return slices.DeleteFunc(slices.Clone(plans), func(r Run) bool { return r.WorkspaceID != w.ID }), nil
}

func (c *Client) unfinishedRunsAt(ctx context.Context, path string, query url.Values) ([]Run, error) {
	fetch := objectPages(ctx, c, path, query, newRun)
	return Collect(pages(func(page int) ([]Run, int, error) {
		runs, next, err := fetch(page)
		// A server that ignores the filter lists its whole history, newest first.
		return slices.DeleteFunc(runs, Run.Finished), next, err
	}))
}

// runsWithMessage finds a run that was made a moment ago.
func (c *Client) runsWithMessage(ctx context.Context, workspaceID, message string) ([]Run, error) {
	w, err := c.WorkspaceStatus(ctx, workspaceID)
	if err != nil {
		return nil, err
	}
	current, err := c.CurrentRun(ctx, w)
	if err != nil || current.Message == message && !current.Finished() && !c.CreatedHere(current.ID) {
		return []Run{current}, err
	}
	query := url.Values{"filter[operation]": {everyOperation}}
	newest, _, err := objectPages(ctx, c, route("workspaces", workspaceID, "runs"), query, newRun)(1)
	return slices.DeleteFunc(newest, func(r Run) bool { return r.Message != message }), err
}
