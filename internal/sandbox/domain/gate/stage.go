package gate

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// stage holds the tasks and the policy evaluations of one point in a run.
type stage struct {
	step
	name     string
	scripted bool
	// reported is signalled when one of its tasks has a result.
	reported chan struct{}
}

func (s *gates) addStage(r *core.Run, name string) *stage {
	st := &stage{step: newStep("ts", r), name: name, reported: make(chan struct{}, 1)}
	s.stages.Add(st)
	return st
}

func (s *gates) registerStages() {
	s.stagesOf = kernel.Children(&s.Runs, &s.stages, func(st *stage) *core.Run { return st.run })

	find := kernel.ByID(&s.stages)
	s.Route("GET runs/{id}/task-stages", rights.ReadRuns, kernel.With(kernel.ByID(&s.Runs), s.listStages))
	s.Route("GET task-stages/{id}", rights.ReadRuns, kernel.With(find, func(c *kernel.Call, st *stage) (*jsonapi.Reply, error) {
		wanted, err := c.Includes(stageIncludes...)
		return jsonapi.One(s.renderStage(st), s.includedWithStage(st, wanted)...), err
	}))
	s.Route("POST task-stages/{id}/actions/override", rights.OverridePolicies, kernel.With(find, s.overrideStage), kernel.NotOrgToken)
}

// performStage has the policies evaluated while the tasks work.
func (s *gates) performStage(ctx context.Context, st *stage) core.Verdict {
	st.setStatus(running)
	results := s.resultsOf.Of(st)
	for _, result := range results {
		s.callTask(ctx, result)
	}
	verdict, outcome := core.Proceed, failed
	for _, e := range s.evaluationsOf.Of(st) {
		if verdict = max(verdict, s.evaluate(ctx, e)); e.status == errored {
			outcome = errored
		}
	}
	for ctx.Err() == nil && slices.ContainsFunc(results, (*taskResult).outstanding) {
		s.Unlocked(func() {
			select {
			case <-st.reported:
			case <-ctx.Done():
			}
		})
	}
	switch {
	case ctx.Err() != nil:
	case verdict == core.Halt, slices.ContainsFunc(results, (*taskResult).haltsRun):
		st.setStatus(outcome)
		return core.Halt
	case verdict == core.NeedsOverride:
		st.setStatus(awaitingOverride)
	default:
		st.setStatus(passed)
	}
	return verdict
}

func (s *gates) overrideStage(c *kernel.Call, st *stage) (*jsonapi.Reply, error) {
	var body struct {
		Comment string `json:"comment"`
	}
	if len(c.Content) > 0 {
		if err := json.Unmarshal(c.Content, &body); err != nil {
			return nil, jsonapi.Malformed(err)
		}
	}
	if !st.overridable() {
		return nil, core.TransitionNotAllowed()
	}
	for _, e := range s.evaluationsOf.Of(st) {
		if e.status == failed {
			e.setStatus(overridden)
		}
	}
	if body.Comment != "" {
		s.CommentOnAction(st.run, body.Comment)
	}
	// The service answers before the stage has passed.
	st.setStatus(running)
	s.AfterProcessing(func() {
		if !st.run.Final() {
			st.setStatus(passed)
			st.run.Wake()
		}
	})
	return jsonapi.One(s.renderStage(st)), nil
}

var stageIncludes = []string{"task_results", "policy_evaluations", "run", "run.workspace"}

func (s *gates) listStages(c *kernel.Call, r *core.Run) (*jsonapi.Reply, error) {
	wanted, includeErr := c.Includes(stageIncludes...)
	page, doc, err := kernel.Paginate(c, s.stagesOf.Of(r))
	if err = jsonapi.FirstError(includeErr, err); err != nil {
		return nil, err
	}
	doc.Data = lists.Map(page, s.renderStage)
	for _, st := range page {
		doc.Included = append(doc.Included, s.includedWithStage(st, wanted)...)
	}
	return doc.Reply(), nil
}

func (s *gates) includedWithStage(st *stage, wanted map[string]bool) []jsonapi.Resource {
	included := s.IncludedRun(st.run, wanted)
	if wanted["task_results"] {
		included = append(included, lists.Map(s.resultsOf.Of(st), s.renderResult)...)
	}
	if wanted["policy_evaluations"] {
		included = append(included, lists.Map(s.evaluationsOf.Of(st), s.renderEvaluation)...)
	}
	return included
}

// Nobody may override a failed task.
var stagePermissions = kernel.NewPermissions(map[string]rights.Set{
	"override": rights.OverridePolicies, "override-policy": rights.OverridePolicies, "override-tasks": 0,
})

func (s *gates) renderStage(st *stage) jsonapi.Resource {
	return jsonapi.Resource{
		ID: st.ID, Type: taskStages, Links: jsonapi.SelfLink("/task-stages/" + st.ID),
		Attributes: jsonapi.Encode(struct {
			stepAttributes
			overrideAttributes
			Stage string `json:"stage"`
		}{st.attributes(), s.describeOverride(&st.step, stagePermissions), st.name}),
		Relationships: jsonapi.Relationships{
			"run":             jsonapi.ToOne("runs", st.run.ID),
			taskResults:       jsonapi.ToMany(taskResults, s.resultsOf.Of(st)),
			policyEvaluations: jsonapi.ToMany(policyEvaluations, s.evaluationsOf.Of(st)),
		},
	}
}
