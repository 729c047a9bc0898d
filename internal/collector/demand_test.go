package collector

import (
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

func TestRequiredAgents(t *testing.T) {
	run := func(workspace, status string) (r api.PoolRun) { r.WorkspaceID, r.Status = workspace, status; return r }
	planOnly := func(r api.PoolRun) api.PoolRun { r.PlanOnly = true; return r }
	saved := func(r api.PoolRun) api.PoolRun { r.SavePlan = true; return r }
	locked := func(r api.PoolRun) api.PoolRun { r.WorkspaceLocked = true; return r }
	confirmable := func(r api.PoolRun) api.PoolRun { r.Actions.Confirmable = true; return r }

	for name, c := range map[string]struct {
		runs []api.PoolRun
		want int64
	}{
		"no runs": {nil, 0},
		"one for each workspace": {[]api.PoolRun{locked(run("a", "planning")),
			locked(run("a", "pending")), run("b", "apply_queued")}, 2},
		"one for each plan-only run": {[]api.PoolRun{run("a", "applying"), planOnly(run("a", "planning")),
			planOnly(run("a", "pending"))}, 3},
		"waiting for confirmation":          {[]api.PoolRun{confirmable(run("a", "planned")), confirmable(run("b", "cost_estimated"))}, 0},
		"passing through planned":           {[]api.PoolRun{run("a", "planned")}, 1},
		"waiting for an override":           {[]api.PoolRun{run("a", "policy_override"), planOnly(run("b", "post_plan_awaiting_decision"))}, 0},
		"waiting before the apply":          {[]api.PoolRun{run("a", "pre_apply_awaiting_decision"), run("a", "pending")}, 0},
		"queued behind a person":            {[]api.PoolRun{run("a", "pending"), confirmable(run("a", "planned"))}, 0},
		"queued behind a manual lock":       {[]api.PoolRun{locked(run("a", "pending"))}, 0},
		"about to start":                    {[]api.PoolRun{run("a", "pending")}, 1},
		"plan-only runs ignore the lock":    {[]api.PoolRun{planOnly(locked(run("a", "plan_queued")))}, 1},
		"a saved plan is planned alongside": {[]api.PoolRun{run("a", "applying"), saved(run("a", "planning"))}, 2},
		"a saved plan is applied in turn":   {[]api.PoolRun{run("a", "applying"), saved(run("a", "confirmed"))}, 1},
		"a saved plan holds nothing up":     {[]api.PoolRun{saved(run("a", "planned_and_saved")), run("a", "pending")}, 1},
		"a status never heard of":           {[]api.PoolRun{run("a", "pondering")}, 1},
	} {
		if got := DemandOf(c.runs); got.RequiredAgents != c.want || got.Runs != int64(len(c.runs)) {
			t.Errorf("%s: %d runs require %d agents, want %d and %d", name, got.Runs, got.RequiredAgents, len(c.runs), c.want)
		}
	}
}

func TestClamp(t *testing.T) {
	for _, c := range []struct {
		bounds         Bounds
		required, want int64
	}{
		{Bounds{}, 500, 500},
		{Bounds{Min: 2}, 0, 2},
		{Bounds{Min: 2, Max: new(int64(5))}, 3, 3},
		{Bounds{Min: 2, Max: new(int64(5))}, 9, 5},
		{Bounds{Max: new(int64(0))}, 9, 0},
	} {
		if got := c.bounds.Clamp(c.required); got != c.want {
			t.Errorf("%d agents are clamped to %d, want %d", c.required, got, c.want)
		}
	}
}
