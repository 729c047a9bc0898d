package engine

import (
	"errors"
	"time"
)

// RunScript directs a run without executing a CLI. Scripted runs obey the queue and the lock like any other.
//
// A run passes through these statuses:
//
//	pending, BeforePlan..., plan_queued, planning, AfterPlan...,
//	ConfirmAt, confirmed, BeforeApply..., apply_queued, applying, AfterApply..., applied
//
// A plan-only run, or one without changes, ends as planned_and_finished after AfterPlan.
// The run tasks and policy sets of the workspace apply too, each ahead of the list at its point.
// The zero value is a successful run that adds one resource.
type RunScript struct {
	// These lists take any status, known or not. The run is never confirmable in them, and a final status ends it.
	// At policy_override, tf_policy_override and any status that ends in _awaiting_decision
	// it waits for the override of its policy check or task stage, or to be discarded.
	BeforePlan, AfterPlan, BeforeApply, AfterApply []string
	// ConfirmAt is the status in which the run waits for confirmation, by default the one that its checks lead to.
	ConfirmAt string
	// Hold keeps the run in a status until the channel is closed or the run is canceled.
	// A run held at ConfirmAt is not confirmable until it is released.
	Hold map[string]<-chan struct{}
	// Pace is the time spent in each status.
	Pace time.Duration
	// IgnoreCancel accepts a cancel without stopping, so that only a force-cancel ends a held run.
	IgnoreCancel bool
	// FailedPolicy names a mandatory policy. The task stage that holds the run, or at which the lists
	// end it as errored, then has a failed policy evaluation in place of a failed task.
	FailedPolicy string
	// WithoutApplyPermission makes an auto-apply run wait for confirmation, as when its creator may only plan.
	WithoutApplyPermission bool

	// Changes is the plan. When nil, a run adds one resource, a destroy run destroys all, and a refresh-only run finds nothing.
	Changes *Changes
	// PlanLog and ApplyLog are the logs, as plain text or JSON lines.
	PlanLog, ApplyLog string
	// FailPlan and FailApply end the run as errored in that phase.
	FailPlan, FailApply bool
	// WritesStateOnFailure makes a failed apply write its state all the same, as one that got halfway does.
	WritesStateOnFailure bool
	// Outputs are those of the state that the apply writes. When nil, the previous ones are kept.
	Outputs map[string]Output
	// ResourceCount is the number of resources in that state. When nil, it follows from Changes.
	ResourceCount *int

	// Execute plans and applies with the real CLI, in place of the fields from Changes to ResourceCount.
	Execute bool
}

// Changes is what a plan would do. The zero value is a plan without changes.
type Changes struct {
	Add, Change, Destroy, Import int
	// Other marks changes that no count shows, such as those to outputs.
	Other bool
}

// HasChanges reports whether a plan would do anything.
func HasChanges(c Changes) bool { return c != Changes{} }

// Output is a root module output.
type Output struct {
	// Value is JSON, such as `"text"` or `["a","b"]`.
	Value string
	// Type is a Terraform type in JSON, such as `["list","string"]`. When empty it is inferred from Value.
	Type      string
	Sensitive bool
}

// ErrReported is a failure that its log already explains.
var ErrReported = errors.New("the operation failed")
