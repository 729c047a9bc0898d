package core

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

// StatusPolicyOverride is that of a run which a policy check holds.
const StatusPolicyOverride = "policy_override"

// driver takes one run through its statuses. It holds the server's lock except while it waits.
// Each step reports whether the run goes on.
type driver struct {
	s *Service
	*Run
}

func (s *Service) startRun(r *Run) {
	r.started = true
	s.Spawn(func() {
		s.Lock()
		defer s.Unlock()
		d := driver{s, r}
		if d.fetch() && d.makePlan() && d.approve() && d.applyPlan() {
			s.finish(r, StatusApplied)
		}
		if !r.Final() {
			s.Unlocked(func() { kernel.Sleep(r.killed, s.Config.ProcessingDelay) })
			s.finish(r, cmp.Or(r.StopAs, statusCanceled))
		}
	})
}

func (d driver) stopped() bool { return d.interrupted.Err() != nil }

func (d driver) end(status string) bool {
	d.s.finish(d.Run, status)
	return false
}

func (d driver) await(condition func() bool) bool {
	for !d.stopped() && !condition() {
		d.s.Unlocked(func() {
			select {
			case <-d.wake:
			case <-d.interrupted.Done():
			}
		})
	}
	return !d.stopped()
}

func (d driver) wait(duration time.Duration) bool {
	d.s.Unlocked(func() { kernel.Sleep(d.interrupted, duration) })
	return !d.stopped()
}

// enter moves to a status and stays there for as long as the script says.
func (d driver) enter(status string) bool {
	if d.stopped() {
		return false
	}
	if isFinal(status) {
		if status == StatusPolicySoftFailed || status == statusErrored && d.Script.FailedPolicy != "" {
			d.s.checks.openGate(d.Run, status)
		}
		return d.end(status)
	}
	d.setStatus(status)
	if status == "planning" || status == "applying" {
		d.s.announce(d.Run, "run:"+status)
	}
	if release := d.Script.Hold[status]; release != nil {
		d.s.Unlocked(func() {
			select {
			case <-release:
			case <-d.interrupted.Done():
			}
		})
	}
	if needsOverride(status) && !d.stopped() {
		overridden := d.s.checks.openGate(d.Run, status)
		d.pause = pausedForOverride
		d.s.announce(d.Run, "run:needs_attention")
		if !d.await(overridden) {
			return false
		}
		d.pause = notPaused
	}
	return d.wait(d.Script.Pace)
}

func (d driver) pass(statuses ...string) bool {
	return !slices.ContainsFunc(statuses, func(status string) bool { return !d.enter(status) })
}

func (d driver) fetch() bool {
	cv := d.Configuration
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
	return d.complete(PrePlan) && d.pass(d.Script.BeforePlan...)
}

// startPhase queues a phase, waits for an agent if it needs one, and starts it.
func (d driver) startPhase(p *phase, queued, running string) bool {
	if d.stopped() {
		return false
	}
	p.setStatus("queued")
	if !d.enter(queued) || !d.await(func() bool { return d.execution.Mode != modeAgent || !d.s.agentsPaused }) {
		return false
	}
	p.begin()
	return d.enter(running)
}

func (d driver) fail(p *phase, err error) bool {
	if d.stopped() {
		return false
	}
	if !errors.Is(err, engine.ErrReported) {
		p.write("\nError: " + err.Error() + "\n")
	}
	if d.s.Dialect.LogsExitStatus {
		p.write("\nError: executing " + p.kind + ": exit status 1: " + engine.ErrReported.Error() + "\n")
	}
	p.end(statusErrored)
	return d.end(statusErrored)
}

func (d driver) makePlan() bool {
	if !d.startPhase(d.plan, "plan_queued", "planning") {
		return false
	}
	changes, err := d.executor.plan()
	if err != nil || d.stopped() {
		return d.fail(d.plan, err)
	}
	d.plan.changes = &changes
	d.plan.end(phaseFinished)
	return true
}

// approve ends a run that has nothing to apply, and holds any other until it may.
func (d driver) approve() bool {
	status, ok := d.review()
	if !ok || !d.pass(d.Script.AfterPlan...) {
		return false
	}
	if !d.appliesPlan() {
		d.timestamps.mark(status)
		return d.end(StatusPlannedAndFinished)
	}
	if d.savePlan {
		d.timestamps.mark(status)
		status = "planned_and_saved"
	}
	return d.awaitConfirmation(status)
}

func (d driver) awaitConfirmation(status string) bool {
	if !d.enter(cmp.Or(d.Script.ConfirmAt, status)) {
		return false
	}
	// A plan without changes gets this far only with allow-empty-apply, and then always applies by itself.
	if d.savePlan || (!d.AutoApply || d.Script.WithoutApplyPermission) && engine.HasChanges(*d.plan.changes) {
		d.pause = pausedForConfirmation
		d.s.announce(d.Run, "run:needs_attention")
		if !d.await(func() bool { return d.confirmed }) || !d.wait(d.s.Config.ProcessingDelay) {
			return false
		}
		d.pause = notPaused
	}
	if !d.s.Dialect.SkipsConfirmedStatus && !d.enter("confirmed") {
		return false
	}
	if d.savePlan {
		d.Workspace.queue = append(d.Workspace.queue, d.Run)
		d.s.advanceQueue(d.Workspace)
	}
	return d.await(func() bool { return d.hasTurn })
}

func (d driver) applyPlan() bool {
	if !d.complete(PreApply) || !d.pass(d.Script.BeforeApply...) || !d.startPhase(d.apply, "apply_queued", "applying") {
		return false
	}
	if d.Workspace.EffectiveExecution().Mode != d.execution.Mode {
		return d.fail(d.apply, errors.New("the workspace's execution mode changed after the plan"))
	}
	state, err := d.executor.apply()
	if state != nil && !d.Final() {
		err = jsonapi.FirstError(err, d.s.saveRunState(d.Run, state))
	}
	if err != nil || d.Final() {
		return d.fail(d.apply, err)
	}
	d.apply.changes = d.plan.changes
	d.apply.end(phaseFinished)
	if d.s.Quirks.StateProcessedBeforeApplied && d.state != nil {
		d.s.processState(d.state)
	}
	return d.complete(PostApply) && d.pass(d.Script.AfterApply...)
}

func needsOverride(status string) bool {
	return status == StatusPolicyOverride || status == "tf_policy_override" || strings.HasSuffix(status, AwaitingDecision)
}
