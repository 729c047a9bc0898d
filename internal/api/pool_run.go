package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// PoolRun is an unfinished run in a workspace that uses an agent pool.
type PoolRun struct {
	Run
	SavePlan        bool
	WorkspaceName   string
	WorkspaceLocked bool
}

type poolRunAttributes struct {
	RunAttributes
	SavePlan bool `json:"save-plan"`
}

func newPoolRun(data object[poolRunAttributes]) PoolRun {
	run := object[RunAttributes]{ID: data.ID, Attributes: data.Attributes.RunAttributes, Relationships: data.Relationships}
	return PoolRun{Run: newRun(run), SavePlan: data.Attributes.SavePlan}
}

// UnfinishedRunStatuses are the documented statuses that a run can still leave. A server may have more.
var UnfinishedRunStatuses = strings.Fields(`
	pending fetching fetching_completed pre_plan_running pre_plan_completed pre_plan_awaiting_decision
	queuing plan_queued planning planned planned_and_saved post_plan_running post_plan_completed
	post_plan_awaiting_decision cost_estimating cost_estimated policy_checking policy_checked policy_override
	tf_policy_checked tf_policy_override confirmed pre_apply_running pre_apply_completed
	pre_apply_awaiting_decision queuing_apply apply_queued applying post_apply_running post_apply_completed`)

// UnfinishedRuns returns the unfinished runs of pools of one organization, by pool ID. It takes one
// run list request for each hundred runs, however many pools there are.
func (ns AgentPools) UnfinishedRuns(ctx context.Context, organization string, pools []AgentPool) (map[string][]PoolRun, error) {
	runs, workspaces, err := ns.listRuns(ctx, organization, pools)
	if err != nil {
		return nil, err
	}
	byPool := map[string][]PoolRun{}
	for _, run := range runs {
		workspace, ok := workspaces[run.WorkspaceID]
		if !ok {
			if workspace, err = ns.client.Workspaces().Status(ctx, run.WorkspaceID); err != nil {
				return nil, fmt.Errorf("reading the workspace %s, which has an unfinished run: %w", run.WorkspaceID, err)
			}
			workspaces[run.WorkspaceID] = workspace
		}
		// A run does not name its pool and a server may ignore the filter, so the workspace decides.
		poolID := workspace.AgentPoolID
		switch {
		case workspace.ExecutionMode != "agent":
			continue
		case poolID == "" && len(pools) > 1:
			return ns.unfinishedRunsSingly(ctx, organization, pools)
		case poolID == "":
			poolID = pools[0].ID
		}
		if slices.ContainsFunc(pools, func(pool AgentPool) bool { return pool.ID == poolID }) {
			run.WorkspaceName, run.WorkspaceLocked = workspace.Name, workspace.Locked
			byPool[poolID] = append(byPool[poolID], run)
		}
	}
	return byPool, nil
}

// unfinishedRunsSingly leaves it to the filter to tell the pools apart, for workspaces that do not name
// the pool which they inherit.
func (ns AgentPools) unfinishedRunsSingly(ctx context.Context, organization string, pools []AgentPool) (map[string][]PoolRun, error) {
	byPool := map[string][]PoolRun{}
	for _, pool := range pools {
		runs, err := ns.UnfinishedRuns(ctx, organization, []AgentPool{pool})
		if err != nil {
			return nil, err
		}
		maps.Copy(byPool, runs)
	}
	return byPool, nil
}

// listRuns returns runs by ID, since one can move on to the next page while the list is read,
// and whichever of their workspaces the server included.
func (ns AgentPools) listRuns(
	ctx context.Context, organization string, pools []AgentPool,
) (map[string]PoolRun, map[string]Workspace, error) {
	names := make([]string, len(pools))
	for i, pool := range pools {
		names[i] = pool.Name
	}
	query := url.Values{"filter[agent_pool_names]": {strings.Join(names, ",")},
		"filter[status_group]": {"non_final"}, "include": {"workspace"}}
	workspaces := map[string]Workspace{}

	fetch := func(page int) (runs []PoolRun, next int, err error) {
		got, err := getPage[poolRunAttributes](ctx, ns.client, route("organizations", organization, "runs"), query, page)
		for _, data := range got.Included {
			workspace := object[WorkspaceAttributes]{ID: data.ID, Relationships: data.Relationships}
			if data.Type == "workspaces" && json.Unmarshal(data.Attributes, &workspace.Attributes) == nil {
				workspaces[data.ID] = newWorkspace(workspace, nil)
			}
		}
		for _, data := range got.Data {
			runs = append(runs, newPoolRun(data))
		}
		return runs, got.Meta.Pagination.NextPage, err
	}
	listed, err := Collect(pages(func(page int) ([]PoolRun, int, error) {
		runs, next, err := fetch(page)
		if page == 1 && StatusOf(err) == http.StatusBadRequest {
			query.Del("include")
			runs, next, err = fetch(page)
		}
		if page == 1 && next != 0 && slices.ContainsFunc(runs, PoolRun.Finished) {
			// The group was ignored, and a year of runs would follow. Naming statuses is second best, as it hides new ones.
			query.Set("filter[status]", strings.Join(UnfinishedRunStatuses, ","))
			return fetch(page)
		}
		return runs, next, err
	}))
	if errors.Is(err, ErrMissingRoute) || errors.Is(err, ErrNotFound) {
		err = fmt.Errorf("%w. Demand is computed from the organization's run list, which this server lacks or this token may not read", err)
	}

	runs := map[string]PoolRun{}
	for _, run := range listed {
		if !run.Finished() {
			runs[run.ID] = run
		}
	}
	return runs, workspaces, err
}
