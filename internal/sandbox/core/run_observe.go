package core

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

// RunAction is something that a caller has done to a run.
type RunAction struct {
	// Name is in the past tense, such as "confirmed".
	Name, Comment string
	Actor         *kernel.User
}

// OnStatus calls hook each time the run has entered a status.
func (r *Run) OnStatus(hook func()) { r.statusHooks = append(r.statusHooks, hook) }

// OnAction calls hook with each action on the run that is accepted.
func (r *Run) OnAction(hook func(RunAction)) { r.actionHooks = append(r.actionHooks, hook) }

// WantsCostEstimate reports whether a new run gets an estimate. A script that names the statuses after the plan leaves it out.
func (r *Run) WantsCostEstimate() bool {
	return r.Workspace.Org.costEstimation && r.Script.AfterPlan == nil
}

// IsTargeted reports whether the run plans only some addresses.
func (r *Run) IsTargeted() bool { return len(r.targets) > 0 }

// ResourcesAfterPlan counts the resources that applying the plan would leave. It is not known until the plan has finished.
func (r *Run) ResourcesAfterPlan() (count int, known bool) {
	c := r.plan.changes
	if c == nil {
		return 0, false
	}
	if state := r.Workspace.CurrentState; state != nil {
		count = state.File.ManagedInstances()
	}
	return max(count+c.Add+c.Import-c.Destroy, 0), true
}

// LinkedPlan returns the run of the finished plan that a request links, if the caller holds the route's right on it.
func (s *Service) LinkedPlan(c *kernel.Call, l jsonapi.Linkages) (*Run, error) {
	p, err := kernel.LinkedObject(l, "plan", "plans", &s.phases)
	switch {
	case err != nil:
		return nil, err
	case p.kind != "plan":
		return nil, jsonapi.ErrNotFound
	case c.Allow(p) != nil:
		return nil, jsonapi.ErrDenied
	case p.status != phaseFinished:
		return nil, jsonapi.Invalid("plan", "Plan must be finished")
	}
	return p.run, nil
}

// DescribePlan returns the JSON form of a finished plan. It may release the lock while it waits.
func (r *Run) DescribePlan() ([]byte, error) { return r.executor.planJSON(false) }

// PlanLink is a relationship to the run's plan.
func (r *Run) PlanLink() jsonapi.Relationship { return jsonapi.ToOne("plans", r.plan.ID) }

// OnLinkPlan lets another type add relationships to the replies of plans.
func (s *Service) OnLinkPlan(hook func(*Run, jsonapi.Relationships)) {
	s.phases.OnLink(func(p *phase, rels jsonapi.Relationships) {
		if p.kind == "plan" {
			hook(p.run, rels)
		}
	})
}
