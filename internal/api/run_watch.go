package api

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// busyStatuses are those in which a run only has to be waited for.
var busyStatuses = []string{
	"pending", "fetching", "pre_plan_running", "queuing", "plan_queued", "planning", "post_plan_running", "cost_estimating",
	"policy_checking", "confirmed", "apply_queued", "applying",
}

// confirmableStatuses are those in which a run may wait for its confirmation.
var confirmableStatuses = []string{"planned", "post_plan_completed", "cost_estimated", "policy_checked"}

// Busy reports whether the run is known to need nothing but time.
func (r Run) Busy() bool { return slices.Contains(busyStatuses, r.Status) }

// RunWatch polls the runs that this process follows in one organization together, by listing the workspaces that are busy.
// The run lists would not do, since they allow too few requests.
type RunWatch struct {
	client       *Client
	organization string
	followers    atomic.Int64
	// useless is set once a list has failed, or was crowded by the runs of others.
	useless atomic.Bool
	// large is set once the applied runs have not fitted on the page too.
	large atomic.Bool

	mu sync.Mutex
	// next is the round that has not begun yet, if anyone waits for one.
	next *watchRound
}

type watchRound struct {
	begun, ended chan struct{}
	wanted       []string
	runs         map[string]Run
}

// Watch joins the organization's watch, until leave is called.
func (ns Runs) Watch(organization string) (_ *RunWatch, leave func()) {
	stored, _ := ns.client.runWatches.LoadOrStore(organization, &RunWatch{client: ns.client, organization: organization})
	w, _ := stored.(*RunWatch)
	w.followers.Add(1)
	return w, func() { w.followers.Add(-1) }
}

// Pays reports whether a list is cheaper than a request for each run.
func (w *RunWatch) Pays() bool {
	return w.client.config.BulkRefresh && w.followers.Load() > pageCost && !w.useless.Load()
}

// Await returns the run from the next list, which is requested after this call and within pause. The run lacks the
// details of its apply. It is not listed if it has failed, is not its workspace's current run, or is in a rare status.
func (w *RunWatch) Await(ctx context.Context, id string, pause time.Duration) (_ Run, listed bool) {
	round := w.join(id)
	timer := time.NewTimer(pause)
	defer timer.Stop()
	select {
	case <-ctx.Done():
	case <-round.begun:
	case <-timer.C:
		if w.begin(round) {
			round.runs = w.list(ctx, round.wanted)
			close(round.ended)
		}
	}
	select {
	case <-ctx.Done():
		return Run{}, false
	case <-round.ended:
		run, listed := round.runs[id]
		return run, listed
	}
}

func (w *RunWatch) join(id string) *watchRound {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.next == nil {
		w.next = &watchRound{begun: make(chan struct{}), ended: make(chan struct{})}
	}
	w.next.wanted = append(w.next.wanted, id)
	return w.next
}

// begin is true for the one caller who is to send the round's request.
func (w *RunWatch) begin(round *watchRound) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.next != round {
		return false
	}
	w.next = nil
	close(round.begun)
	return true
}

// list returns nothing on a failure; the single reads that follow report any real fault.
func (w *RunWatch) list(ctx context.Context, wanted []string) map[string]Run {
	statuses, large := slices.Concat(busyStatuses, confirmableStatuses), w.large.Load()
	if !large {
		statuses = append(statuses, "applied")
	}
	filter := url.Values{"filter[current-run][status]": {strings.Join(statuses, ",")}}
	page, err := w.client.Workspaces().page(Polling(WithoutRetry(ctx)), w.organization, filter, 1, includeRun|includePlan)
	runs, included := map[string]Run{}, len(page.workspaces) == 0
	for _, workspace := range page.workspaces {
		run := workspace.currentRun
		included = included || run != nil
		if run != nil && slices.Contains(wanted, run.ID) && run.tellsEnough() {
			runs[run.ID] = *run
		}
	}
	switch crowded := page.next != 0 && len(runs) < min(pageCost, len(wanted)); {
	case ctx.Err() != nil:
	case err != nil, !included, crowded && large:
		w.useless.Store(true)
	case page.next != 0:
		w.large.Store(true)
	}
	return runs
}

// tellsEnough reports whether a run from a list can be acted on even if the list has left some fields out.
func (r Run) tellsEnough() bool {
	return r.Busy() || r.Actions.Confirmable ||
		r.Status == "applied" && r.HasChanges && r.Plan.ID != "" && r.Apply.ID != "" && len(r.Timestamps) > 0
}
