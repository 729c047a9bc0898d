package sandbox

import (
	"cmp"
	"errors"
	"slices"
	"time"
)

// engine does a run's work. Its methods are called with the server's lock held, and release it while they wait.
type engine interface {
	plan() (Changes, error)
	// apply returns the new state, if any, even when it fails.
	apply() (state []byte, err error)
	planJSON(redacted bool) ([]byte, error)
}

// errReported is an engine's failure that its log already explains.
var errReported = errors.New("the operation failed")

// driver takes one run through its statuses. It holds the server's lock except while it waits.
// Each step reports whether the run goes on.
type driver struct {
	s *Server
	*run
}

func (s *Server) startRun(r *run) {
	r.started = true
	s.spawn(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		d := driver{s, r}
		if d.fetch() && d.makePlan() && d.awaitConfirmation() && d.applyPlan() {
			s.finish(r, statusApplied)
		}
		if !r.final() {
			s.unlocked(func() { sleep(r.killed, s.opts.ProcessingDelay) })
			s.finish(r, cmp.Or(r.stopAs, statusCanceled))
		}
	})
}

func (d driver) stopped() bool { return d.interrupted.Err() != nil }

func (d driver) end(status string) bool {
	d.s.finish(d.run, status)
	return false
}

func (d driver) await(condition func() bool) bool {
	for !d.stopped() && !condition() {
		d.s.unlocked(func() {
			select {
			case <-d.wake:
			case <-d.interrupted.Done():
			}
		})
	}
	return !d.stopped()
}

func (d driver) linger(duration time.Duration) bool {
	d.s.unlocked(func() { sleep(d.interrupted, duration) })
	return !d.stopped()
}

// enter moves to a status and stays there for as long as the script says.
func (d driver) enter(status string) bool {
	if d.stopped() {
		return false
	}
	if isFinal(status) {
		if status == statusPolicySoftFailed || status == statusErrored && d.script.FailedPolicy != "" {
			d.s.addGate(d.run, status)
		}
		return d.end(status)
	}
	d.setStatus(status)
	if status == "planning" || status == "applying" {
		d.s.notify(d.run, "run:"+status)
	}
	if release := d.script.Hold[status]; release != nil {
		d.s.unlocked(func() {
			select {
			case <-release:
			case <-d.interrupted.Done():
			}
		})
	}
	if needsOverride(status) && !d.stopped() {
		g := d.s.addGate(d.run, status)
		d.pause = pausedForOverride
		d.s.notify(d.run, "run:needs_attention")
		if !d.await(func() bool { return g.overridden }) {
			return false
		}
		d.pause = notPaused
	}
	return d.linger(d.script.Pace)
}

func (d driver) pass(statuses ...string) bool {
	return !slices.ContainsFunc(statuses, func(status string) bool { return !d.enter(status) })
}

func (d driver) fetch() bool {
	cv := d.configuration
	if !d.enter(statusPending) {
		return false
	}
	if cv.inIngress() {
		if !d.enter("fetching") || !d.await(func() bool { return !cv.inProcessing() }) || !d.enter("fetching_completed") {
			return false
		}
	}
	if cv.status != configurationUploaded {
		d.plan.begin()
		return d.fail(d.plan, errors.New("the configuration version is "+cv.status))
	}
	return d.pass(d.script.BeforePlan...)
}

// startPhase queues a phase, waits for an agent if it needs one, and starts it.
func (d driver) startPhase(p *phase, queued, running string) bool {
	if d.stopped() {
		return false
	}
	p.setStatus("queued")
	if !d.enter(queued) || !d.await(func() bool { return d.execution.mode != modeAgent || !d.s.agentsPaused }) {
		return false
	}
	p.begin()
	return d.enter(running)
}

func (d driver) fail(p *phase, err error) bool {
	if d.stopped() {
		return false
	}
	if !errors.Is(err, errReported) {
		p.write("\nError: " + err.Error() + "\n")
	}
	if d.s.quirks.OTF {
		p.write("\nError: executing " + p.kind + ": exit status 1: " + errReported.Error() + "\n")
	}
	p.end(statusErrored)
	return d.end(statusErrored)
}

func (d driver) estimatesCost() bool {
	return d.workspace.org.costEstimation && len(d.targets) == 0 && d.script.AfterPlan == nil
}

func (d driver) makePlan() bool {
	if !d.startPhase(d.plan, "plan_queued", "planning") {
		return false
	}
	changes, err := d.engine.plan()
	if err != nil || d.stopped() {
		return d.fail(d.plan, err)
	}
	d.plan.changes = &changes
	d.plan.end(phaseFinished)
	if d.estimatesCost() && !d.pass("planned", "cost_estimating") || !d.pass(d.script.AfterPlan...) {
		return false
	}
	if d.planOnly || !changes.exist() && (!d.allowEmptyApply || d.s.quirks.OTF) {
		return d.end(statusPlannedAndFinished)
	}
	return true
}

func (d driver) awaitConfirmation() bool {
	status := "planned"
	if d.savePlan {
		status = "planned_and_saved"
	} else if d.estimatesCost() {
		status = "cost_estimated"
	}
	if !d.enter(cmp.Or(d.script.ConfirmAt, status)) {
		return false
	}
	// A plan without changes gets this far only with allow-empty-apply, and then always applies by itself.
	if d.savePlan || (!d.autoApply || d.script.WithoutApplyPermission) && d.plan.changes.exist() {
		d.pause = pausedForConfirmation
		d.s.notify(d.run, "run:needs_attention")
		if !d.await(func() bool { return d.confirmed }) || !d.linger(d.s.opts.ProcessingDelay) {
			return false
		}
		d.pause = notPaused
	}
	if !d.s.quirks.OTF && !d.enter("confirmed") {
		return false
	}
	if d.savePlan {
		d.workspace.queue = append(d.workspace.queue, d.run)
		d.s.advanceQueue(d.workspace)
	}
	return d.await(func() bool { return d.hasTurn })
}

func (d driver) applyPlan() bool {
	if !d.pass(d.script.BeforeApply...) || !d.startPhase(d.apply, "apply_queued", "applying") {
		return false
	}
	if d.workspace.effectiveExecution().mode != d.execution.mode {
		return d.fail(d.apply, errors.New("the workspace's execution mode changed after the plan"))
	}
	state, err := d.engine.apply()
	if state != nil && !d.final() {
		err = firstError(err, d.s.saveRunState(d.run, state))
	}
	if err != nil || d.final() {
		return d.fail(d.apply, err)
	}
	d.apply.changes = d.plan.changes
	d.apply.end(phaseFinished)
	if d.s.quirks.StateProcessedBeforeApplied && d.state != nil {
		d.s.processState(d.state)
	}
	return d.pass(d.script.AfterApply...)
}
