package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

const (
	// toleratedMisses lets a run be missing for a moment, as from a replica that lags.
	toleratedMisses = 2
	// pollsPerQueueCheck is how often a pending run's queue is examined.
	pollsPerQueueCheck = 4
	// Polls slow down while a status lasts: to a sixtieth of its age, and at most tenfold.
	pollAgeDivisor, slowestPoll = 60, 10
)

// watch is what following one run needs to remember between polls.
type watch struct {
	*job
	polls       int
	statusSince time.Time
	// confirmedAt is when a confirmation was last accepted, and refusedSince when refusals began.
	confirmedAt, refusedSince time.Time
	logs                      logStream
	// together is nil for a run that no list of workspaces can stand in for.
	together *api.RunWatch
	// checked is true once the plan has passed its checks.
	checked bool
}

// leftError ends the wait but leaves the run as it is, for the next attempt to take up.
type leftError struct{ error }

func (e leftError) Unwrap() error { return e.error }

// follow polls the run until it ends. Any error but a leftError leaves it ended, or says why not.
func (j *job) follow(ctx context.Context) error {
	if !j.request.ManualConfirm && !j.request.Detach {
		attended.Store(j.ID, true)
		defer attended.Delete(j.ID)
	}
	w := &watch{job: j, statusSince: time.Now()}
	if j.request.Mode != ModePlan && !j.request.Detach && j.request.Progress == nil {
		var leave func()
		w.together, leave = j.client.Runs().Watch(j.Workspace.Organization)
		defer leave()
	}
	err := w.untilDone(ctx)
	_, left := errors.AsType[leftError](err)
	switch {
	case err == nil:
	case ctx.Err() != nil && !j.Finished():
		reason := fmt.Sprintf("%s when run %s was %s%s", whyEnded(ctx), j.ID, j.Status, j.obstacle.asClause())
		hint := j.waitingHint()
		if outcome := j.stop(ctx); !api.RunSucceeded(j.Status) {
			return errors.New(sentences(reason, hint, outcome))
		}
		// It finished first, and must be recorded or it would run again.
		graceful, cancel := j.client.WithGrace(ctx)
		defer cancel()
		return j.judgeFinished(graceful)
	case !left && !j.Finished():
		return errors.New(sentences(err.Error(), j.stop(ctx)))
	}
	return err
}

func (w *watch) untilDone(ctx context.Context) error {
	for {
		// Even a detached run is read once, since a create's reply may only echo the request.
		// One that cannot be read is recorded all the same: it will apply whether or not it is seen.
		if err := w.poll(ctx); err != nil && (!w.request.Detach || ctx.Err() != nil) {
			return err
		}
		if w.request.Progress != nil {
			w.logs.copyNew(ctx, w.job)
		}
		if w.Finished() {
			return w.judgeFinished(ctx)
		}
		if err := w.checkMode(); err != nil || w.request.Detach {
			return err
		}
		if err := w.advance(ctx); err != nil {
			return err
		}
	}
}

// poll waits until the next look at the run is due, and takes it.
func (w *watch) poll(ctx context.Context) error {
	pause := min(max(w.timing.Poll, time.Since(w.statusSince)/pollAgeDivisor), slowestPoll*w.timing.Poll)
	if w.together != nil && w.together.Pays() && (w.Busy() || w.Actions.Confirmable) {
		// A run that seems not to be what was asked for may only lack some fields in a list.
		if run, listed := w.together.Await(ctx, w.ID, pause); listed && w.request.ignoredByServer(run) == "" {
			w.saw(ctx, run)
			return nil
		}
		pause = 0
	} else if w.polls == 0 {
		pause = 0
	}
	if err := api.Sleep(ctx, pause); err != nil {
		return err
	}
	return w.read(ctx)
}

func (w *watch) saw(ctx context.Context, run api.Run) {
	if run.Status != w.Status || w.polls == 0 {
		w.statusSince = time.Now()
		w.report(ctx, "Run %s is %s", run.ID, run.Status)
	}
	w.Run = run
	w.polls++
}

func (w *watch) read(ctx context.Context) error {
	for misses := 0; ; misses++ {
		run, err := w.client.Runs().Get(api.Polling(ctx), w.ID)
		if err == nil {
			w.saw(ctx, run)
			return nil
		}
		if misses == toleratedMisses || api.Sleep(ctx, w.timing.Poll) != nil {
			return leftError{fmt.Errorf("run %s could no longer be read: %w.\n\nIt was last seen %s, and was left as it is. "+
				"The next attempt takes it up instead of starting another", w.ID, err, w.Status)}
		}
	}
}

func (j *job) checkMode() error {
	if what := j.request.ignoredByServer(j.Run); what != "" {
		return fmt.Errorf("the server did not make the run that was asked for: %s. This server may lack the feature", what)
	}
	return nil
}

// advance does whatever an unfinished run needs.
func (w *watch) advance(ctx context.Context) error {
	if w.Status != "pending" {
		w.obstacle = obstacle{}
	}
	lasted := time.Since(w.statusSince) >= w.timing.Grace
	switch {
	case w.Status == "pending" && w.request.Mode != ModePlan && w.polls%pollsPerQueueCheck == 0:
		if o, err := w.findObstacle(ctx); err == nil { // The next poll reports a fault that lasts.
			return w.handleObstacle(ctx, o)
		}
	case w.AwaitsOverride() && !w.request.ManualConfirm && lasted:
		return leftError{fmt.Errorf("run %s is %s: it needs a person to override %s. It was left waiting. Override it and apply again, "+
			`which takes up the same run; or set confirm = "manual" to wait for people`,
			w.ID, w.Status, w.failedChecks(ctx, "a failed policy or task"))}
	case w.Actions.Confirmable || restsAtEstimate(w.Run) && lasted:
		if !w.checked {
			if err := w.checkPlan(ctx); err != nil {
				return err
			}
			if w.checked = true; w.request.ManualConfirm {
				w.report(ctx, "Run %s waits for a person to confirm it: %s", w.ID, w.URL)
			}
		}
		// An auto-apply run waits too, if whoever queued it may not apply.
		if !w.request.ManualConfirm && (!w.AutoApply || lasted) {
			return w.confirm(ctx)
		}
	}
	return nil
}

func (w *watch) confirm(ctx context.Context) error {
	if time.Since(w.confirmedAt) < w.timing.Grace {
		return nil // It takes effect later.
	}
	err := w.client.Runs().Confirm(ctx, w.ID, "Confirmed by terraform-provider-hcptf.")
	if err == nil {
		w.confirmedAt = time.Now()
		return nil
	}
	if w.refusedSince.IsZero() {
		w.refusedSince = time.Now()
	}
	mayPass := !w.confirmedAt.IsZero() || !w.Actions.Confirmable || time.Since(w.refusedSince) < w.timing.Retry
	if mayHaveMovedOn(err) && mayPass {
		return nil
	}
	return fmt.Errorf("confirming run %s failed, which needs permission to apply runs: %w", w.ID, err)
}

// checkPlan refuses a plan that goes beyond what the request allows.
func (j *job) checkPlan(ctx context.Context) error {
	if err := j.checkApproval(ctx); err != nil || j.request.MaxDestructions == nil {
		return err
	}
	if err := j.count(ctx); err != nil {
		return fmt.Errorf("max_resource_destructions cannot be checked, because the plan's changes cannot be counted: %w", err)
	}
	if j.Counts.Destructions <= *j.request.MaxDestructions {
		return nil
	}
	text := fmt.Sprintf("the plan would destroy %d resources, and max_resource_destructions is %d",
		j.Counts.Destructions, *j.request.MaxDestructions)
	if plan, err := j.readPlan(ctx); err == nil { // The count alone is reason enough.
		text += ":" + itemize(plan.only(Delete, Replace)) + "\nRaise the limit if that is meant"
	}
	return errors.New(text)
}

// judgeFinished judges a finished run.
func (j *job) judgeFinished(ctx context.Context) error {
	if !api.RunSucceeded(j.Status) {
		return errors.New(Explain(ctx, j.client, j.Run))
	}
	if err := j.checkMode(); err != nil {
		return err
	}
	if j.Status == "planned_and_finished" { // It never waited for a confirmation.
		if err := j.checkPlan(ctx); err != nil {
			return err
		}
	}
	_ = j.count(ctx) // The run is done; counts that cannot be had stay unknown.
	return nil
}

func (j *job) failedChecks(ctx context.Context, otherwise string) string {
	if checks := j.client.Runs().FailedChecks(ctx, j.ID); len(checks) > 0 {
		return strings.Join(checks, " and ")
	}
	return otherwise
}
