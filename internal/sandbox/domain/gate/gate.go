// Package gate checks runs: it calls their tasks, has their policies evaluated, and serves the results and the overrides.
package gate

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// The resource types.
const (
	taskStages        = "task-stages"
	taskResults       = "task-results"
	taskOutcomes      = "task-result-outcomes"
	policyChecks      = "policy-checks"
	policyEvaluations = "policy-evaluations"
	setOutcomes       = "policy-set-outcomes"
)

// The statuses of stages, results, evaluations and checks.
const (
	pending          = "pending"
	queued           = "queued"
	running          = "running"
	passed           = "passed"
	failed           = "failed"
	errored          = "errored"
	canceled         = "canceled"
	unreachable      = "unreachable"
	overridden       = "overridden"
	awaitingOverride = "awaiting_override"
	softFailed       = "soft_failed"
	hardFailed       = "hard_failed"
)

type gates struct {
	*core.Service
	stages       kernel.Table[stage]
	results      kernel.Table[taskResult]
	taskOutcomes kernel.Table[taskOutcome]
	evaluations  kernel.Table[evaluation]
	setOutcomes  kernel.Table[setOutcome]
	checks       kernel.Table[policyCheck]

	stagesOf       *kernel.Index[*core.Run, stage]
	resultsOf      *kernel.Index[*stage, taskResult]
	taskOutcomesOf *kernel.Index[*taskResult, taskOutcome]
	evaluationsOf  *kernel.Index[*stage, evaluation]
	setOutcomesOf  *kernel.Index[*evaluation, setOutcome]
	checksOf       *kernel.Index[*core.Run, policyCheck]
}

// Register adds task stages and policy checks, and what lies in them.
func Register(base *core.Service) {
	s := &gates{Service: base}
	s.registerStages()
	s.registerResults()
	s.registerTaskOutcomes()
	s.registerEvaluations()
	s.registerPolicyChecks()

	s.Runs.OnAdd(s.prepare)
	s.ProvideChecks(s.checkAt)
	s.ProvideGates(s.openGate)
	s.IncludeWithRun("task_stages", func(r *core.Run) []jsonapi.Resource { return lists.Map(s.stagesOf.Of(r), s.renderStage) })
	s.Runs.OnLink(func(r *core.Run, rels jsonapi.Relationships) {
		if !s.Dialect.SparseRuns {
			rels[taskStages] = jsonapi.ToMany(taskStages, s.stagesOf.Of(r))
			rels[policyChecks] = jsonapi.ToMany(policyChecks, s.checksOf.Of(r))
		}
	})
}

// prepare gives a new run its checks. Tasks and sets that are attached later do not apply to it.
func (s *gates) prepare(r *core.Run) {
	tasks, sets := s.TasksOf(r.Workspace), s.PolicySetsOf(r)
	for _, name := range core.TaskStages {
		called := lists.Filter(tasks, func(t core.Task) bool { return slices.Contains(t.Stages, name) })
		evaluated := lists.Filter(sets, func(set core.PolicySet) bool { return set.OnAgent && name == core.PostPlan })
		if len(called)+len(evaluated) == 0 {
			continue
		}
		st := s.addStage(r, name)
		for _, task := range called {
			s.addResult(st, task)
		}
		s.addEvaluations(st, evaluated)
	}
	if checked := lists.Filter(sets, func(set core.PolicySet) bool { return !set.OnAgent }); len(checked) > 0 {
		s.addPolicyCheck(r, checked)
	}
}

func (s *gates) checkAt(r *core.Run, point string) core.Check {
	if st := lists.First(s.stagesOf.Of(r), func(st *stage) bool { return st.name == point && !st.scripted }); st != nil {
		return func(ctx context.Context) core.Verdict { return s.performStage(ctx, st) }
	}
	if check := lists.First(s.checksOf.Of(r), func(c *policyCheck) bool { return !c.scripted }); check != nil && point == core.PolicyCheck {
		return check.perform
	}
	return nil
}

// step is what every part of a run's checks has.
type step struct {
	kernel.Record
	run        *core.Run
	status     string
	updatedAt  jsonapi.Timestamp
	timestamps map[string]string
}

func newStep(prefix string, r *core.Run) step {
	return step{Record: kernel.NewRecord(prefix), run: r, status: pending, updatedAt: jsonapi.Now(), timestamps: map[string]string{}}
}

func (p *step) Scope() rights.Scope { return p.run.Scope() }

func (p *step) setStatus(status string) {
	p.status, p.updatedAt = status, jsonapi.Now()
	p.timestamps[strings.ReplaceAll(status, "_", "-")+"-at"] = time.Now().UTC().Format("2006-01-02T15:04:05+00:00")
}

// shownStatus accounts for a run that ended before the step did.
func (p *step) shownStatus() string {
	if p.run.Final() {
		switch p.status {
		case pending:
			return unreachable
		case queued, running:
			return canceled
		case awaitingOverride:
			return failed
		}
	}
	return p.status
}

func (p *step) overridable() bool {
	return (p.status == awaitingOverride || p.status == softFailed) && !p.run.Final() && p.run.StopAs == ""
}

type stepAttributes struct {
	Status     string            `json:"status"`
	Timestamps map[string]string `json:"status-timestamps"`
	CreatedAt  jsonapi.Timestamp `json:"created-at"`
	UpdatedAt  jsonapi.Timestamp `json:"updated-at"`
}

func (p *step) attributes() stepAttributes {
	return stepAttributes{p.shownStatus(), p.timestamps, p.CreatedAt, p.updatedAt}
}

type overrideAttributes struct {
	Actions     map[string]bool `json:"actions"`
	Permissions json.RawMessage `json:"permissions"`
}

func (s *gates) describeOverride(p *step, permissions *kernel.Permissions) overrideAttributes {
	return overrideAttributes{map[string]bool{"is-overridable": p.overridable()}, s.RenderPermissions(permissions, p)}
}
