package api

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"slices"
)

// The run lists allow 30 requests a minute, so everything here avoids them where it can.

// runsOfKind selects the plan-only runs, or else the rest, which are listed by default. A filter
// that names every operation would do for both, but some servers answer that with no run at all.
func runsOfKind(planOnly bool) url.Values {
	if planOnly {
		return url.Values{"filter[operation]": {"plan_only"}}
	}
	return url.Values{}
}

// Current reads the run that holds the workspace, or that ran last. Its ID is blank if there is none.
func (ns Runs) Current(ctx context.Context, w Workspace) (Run, error) {
	id := w.CurrentRunID
	if w.LockedBy.Type == "runs" {
		id = w.LockedBy.ID
	}
	if id == "" {
		return Run{}, nil
	}
	if w.currentRun != nil && w.currentRun.ID == id {
		return *w.currentRun, nil
	}
	run, err := ns.Get(ctx, id)
	if errors.Is(err, ErrNotFound) {
		return Run{}, nil // Purged.
	}
	return run, err
}

// Claim reserves a run that another process made. It is false if this one made or claimed it.
func (ns Runs) Claim(id string) bool {
	_, taken := ns.client.created.LoadOrStore(id, true)
	return !taken
}

// Recent streams the runs of a workspace, newest first. It may leave out plan-only ones.
func (ns Runs) Recent(ctx context.Context, workspaceID string) iter.Seq2[Run, error] {
	return objects(ctx, ns.client, route("workspaces", workspaceID, "runs"), nil, newRun)
}

// SharedRecent is RecentRuns for a refresh, where several records may ask for one workspace.
func (ns Runs) SharedRecent(ctx context.Context, workspaceID string) iter.Seq2[Run, error] {
	type runPage struct {
		runs []Run
		next int
	}
	fetch := objectPages(ns.client, route("workspaces", workspaceID, "runs"), nil, newRun)
	return pages(func(number int) ([]Run, int, error) {
		page, err := readOnceIfBulk(ctx, ns.client, fmt.Sprint("runs of ", workspaceID, ", page ", number), func() (page runPage, err error) {
			page.runs, page.next, err = fetch(ctx, number)
			return page, err
		})
		return page.runs, page.next, err
	})
}

// EarlierPlans lists the plan-only runs of a workspace that were under way when this process first
// asked. They never become the current run, so one list of the organization's serves every workspace.
func (ns Runs) EarlierPlans(ctx context.Context, w Workspace) ([]Run, error) {
	unlock, err := ns.client.locks.lock(ctx, "earlier plans")
	if err != nil {
		return nil, err
	}
	defer unlock()
	stored, _ := ns.client.earlierPlans.Load(w.Organization)
	plans, listed := stored.([]Run)
	if !listed {
		plans, err = ns.unfinishedPlansAt(ctx, route("organizations", w.Organization, "runs"))
		if IsUnavailable(err) {
			return ns.unfinishedPlansAt(ctx, route("workspaces", w.ID, "runs"))
		}
		if err != nil {
			return nil, err
		}
		ns.client.earlierPlans.Store(w.Organization, plans)
	}
	return slices.DeleteFunc(slices.Clone(plans), func(r Run) bool { return r.WorkspaceID != w.ID }), nil
}

func (ns Runs) unfinishedPlansAt(ctx context.Context, path string) ([]Run, error) {
	query := runsOfKind(true)
	query.Set("filter[status_group]", "non_final")
	fetch := objectPages(ns.client, path, query, newRun)
	return Collect(pages(func(page int) ([]Run, int, error) {
		runs, next, err := fetch(ctx, page)
		// A server that ignores the filter lists its whole history, newest first.
		return slices.DeleteFunc(runs, Run.Finished), next, err
	}))
}

// madeWith finds a run that was made a moment ago.
func (ns Runs) madeWith(ctx context.Context, workspaceID, configurationVersionID string, options RunOptions) ([]Run, error) {
	matches := func(r Run) bool {
		if r.Message != "" {
			return r.Message == options.Message
		}
		// Where the server keeps no message, the rest of the request has to tell.
		return r.Source == "tfe-api" && (configurationVersionID == "" || r.ConfigurationVersionID == configurationVersionID) &&
			r.sameWork(options)
	}
	w, err := ns.client.Workspaces().Status(ctx, workspaceID)
	if err != nil {
		return nil, err
	}
	current, err := ns.Current(ctx, w)
	if err != nil || current.Message == options.Message && !current.Finished() && !ns.client.CreatedHere(current.ID) {
		return []Run{current}, err
	}
	newest, _, err := objectPages(ns.client, route("workspaces", workspaceID, "runs"), runsOfKind(options.PlanOnly), newRun)(ctx, 1)
	return slices.DeleteFunc(newest, func(r Run) bool { return !matches(r) }), err
}

// sameWork leaves out refresh-only, which such a server drops too.
func (o RunOptions) sameWork(other RunOptions) bool {
	lacks := func(variable RunVariable) bool { return !slices.Contains(o.Variables, variable) }
	return o.AutoApply == other.AutoApply && o.PlanOnly == other.PlanOnly && o.Destroy == other.Destroy &&
		slices.Equal(o.TargetAddrs, other.TargetAddrs) && slices.Equal(o.ReplaceAddrs, other.ReplaceAddrs) &&
		len(o.Variables) == len(other.Variables) && !slices.ContainsFunc(other.Variables, lacks)
}
