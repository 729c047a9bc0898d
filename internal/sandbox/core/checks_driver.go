package core

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"

func (d driver) checkAt(point string) Check { return d.s.checks.at(d.Run, point) }

func (d driver) estimatesCost() bool {
	return d.Workspace.Org.costEstimation && len(d.targets) == 0 && d.Script.AfterPlan == nil
}

// appliesPlan is false for a run that ends after its checks, which nobody can override.
func (d driver) appliesPlan() bool {
	return !d.PlanOnly && (engine.HasChanges(*d.plan.changes) || d.allowEmptyApply && !d.s.Dialect.NoEmptyApply)
}

// perform does the work of a task stage, if the run has it, short of entering its last status.
func (d driver) perform(stage string) bool {
	check := d.checkAt(stage)
	if check == nil {
		return true
	}
	if !d.enter(stage + "_running") {
		return false
	}
	switch verdict := check(d.interrupted); {
	case d.stopped():
		return false
	case verdict == Proceed, stage == PostApply:
		return true
	case verdict == NeedsOverride && d.appliesPlan():
		return d.enter(stage + AwaitingDecision)
	}
	return d.end(statusErrored)
}

func (d driver) complete(stage string) bool {
	return d.checkAt(stage) == nil || d.perform(stage) && d.enter(stage+"_completed")
}

// review takes a plan through its tasks and evaluations, its cost estimate and its policy check.
// It returns the status that they lead to without entering it, since the run may be confirmable there.
func (d driver) review() (status string, ok bool) {
	status = "planned"
	if d.checkAt(PostPlan) != nil {
		if status = PostPlan + "_completed"; !d.perform(PostPlan) {
			return "", false
		}
	}
	if d.estimatesCost() {
		if !d.pass(status, "cost_estimating") {
			return "", false
		}
		status = "cost_estimated"
	}
	if check := d.checkAt(PolicyCheck); check != nil {
		return "policy_checked", d.pass(status, "policy_checking") && d.checkPolicies(check)
	}
	return status, true
}

func (d driver) checkPolicies(check Check) bool {
	switch verdict := check(d.interrupted); {
	case d.stopped():
		return false
	case verdict == Halt:
		return d.end(statusErrored)
	case verdict == NeedsOverride && d.appliesPlan():
		return d.enter(StatusPolicyOverride)
	case verdict == NeedsOverride:
		return d.end(StatusPolicySoftFailed)
	}
	return true
}
