// Package collector works out how many agents a pool needs, and serves that as Prometheus metrics.
package collector

import (
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// Demand is what the unfinished runs of one pool call for.
type Demand struct {
	// RunsByStatus has every documented unfinished status, and any other that a run is in.
	RunsByStatus map[string]int64
	Runs         int64
	// RequiredAgents is how many agents could work at once.
	RequiredAgents int64
}

// Bounds limit the number of agents. A nil Max is no limit.
type Bounds struct {
	Min int64
	Max *int64
}

// Valid reports whether any number lies within the bounds.
func (b Bounds) Valid() bool { return b.Min >= 0 && (b.Max == nil || *b.Max >= b.Min) }

// Clamp returns the nearest number within the bounds.
func (b Bounds) Clamp(agents int64) int64 {
	if b.Max != nil {
		agents = min(agents, *b.Max)
	}
	return max(agents, b.Min)
}

// InWorkspaces keeps the runs of the workspaces that targets give by ID, or by name with an
// optional * at either end. With no targets it keeps all.
func InWorkspaces(runs []api.PoolRun, targets []string) []api.PoolRun {
	if len(targets) == 0 {
		return runs
	}
	return slices.DeleteFunc(slices.Clone(runs), func(run api.PoolRun) bool {
		return !slices.ContainsFunc(targets, func(target string) bool {
			return target == run.WorkspaceID || api.MatchesWildcard(target, run.WorkspaceName)
		})
	})
}

// waitsForPerson asks the server about confirmation, since runs also pass through "planned" and its like.
func waitsForPerson(run api.PoolRun) bool {
	return run.Actions.Confirmable || run.AwaitsOverride() || run.Status == "planned_and_saved"
}

func skipsQueue(run api.PoolRun) bool {
	return run.PlanOnly || run.SavePlan && !run.Confirmed()
}

// DemandOf counts one agent for each workspace with an ordinary run that needs one, since those
// take turns, and one for each run that skips the queue. A status never heard of counts as work.
func DemandOf(runs []api.PoolRun) Demand {
	demand := Demand{RunsByStatus: map[string]int64{}, Runs: int64(len(runs))}
	for _, status := range api.UnfinishedRunStatuses {
		demand.RunsByStatus[status] = 0
	}
	held := map[string]bool{}
	for _, run := range runs {
		demand.RunsByStatus[run.Status]++
		if run.WorkspaceLocked || waitsForPerson(run) && !skipsQueue(run) {
			held[run.WorkspaceID] = true
		}
	}

	working := map[string]bool{}
	for _, run := range runs {
		switch {
		case waitsForPerson(run):
		case skipsQueue(run):
			demand.RequiredAgents++
		case run.Status != "pending" || !held[run.WorkspaceID]:
			// Whatever holds a workspace is either counted itself, or waits for a person.
			working[run.WorkspaceID] = true
		}
	}
	demand.RequiredAgents += int64(len(working))
	return demand
}
