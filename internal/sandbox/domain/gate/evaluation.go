package gate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// evaluation covers the policy sets of one framework in a stage.
type evaluation struct {
	step
	stage *stage
	kind  string
	sets  []core.PolicySet
}

type setOutcome struct {
	kernel.Record
	report
	evaluation *evaluation
}

func (o *setOutcome) Scope() rights.Scope { return o.evaluation.Scope() }

func (s *gates) addEvaluations(st *stage, sets []core.PolicySet) {
	for _, kind := range []string{engine.OPA, engine.Sentinel} {
		if ofKind := lists.Filter(sets, func(set core.PolicySet) bool { return set.Kind == kind }); len(ofKind) > 0 {
			s.evaluations.Add(&evaluation{step: newStep("poleval", st.run), stage: st, kind: kind, sets: ofKind})
		}
	}
}

func (s *gates) registerEvaluations() {
	s.evaluationsOf = kernel.Children(&s.stages, &s.evaluations, func(e *evaluation) *stage { return e.stage })
	s.setOutcomesOf = kernel.Children(&s.evaluations, &s.setOutcomes, func(o *setOutcome) *evaluation { return o.evaluation })

	find := kernel.ByID(&s.evaluations)
	s.Route("GET task-stages/{id}/policy-evaluations", rights.ReadRuns,
		kernel.With(kernel.ByID(&s.stages), func(c *kernel.Call, st *stage) (*jsonapi.Reply, error) {
			return kernel.Paged(c, s.evaluationsOf.Of(st), s.renderEvaluation)
		}))
	s.Route("GET policy-evaluations/{id}", rights.ReadRuns, kernel.Show(find, s.renderEvaluation))
	s.Route("GET policy-evaluations/{id}/policy-set-outcomes", rights.ReadRuns, kernel.With(find, s.listSetOutcomes))
	s.Route("GET policy-set-outcomes/{id}", rights.ReadRuns, kernel.Show(kernel.ByID(&s.setOutcomes), renderSetOutcome))
}

func (s *gates) evaluate(ctx context.Context, e *evaluation) core.Verdict {
	e.setStatus(queued)
	e.setStatus(running)
	reports := lists.Map(e.sets, func(set core.PolicySet) report { return reportOn(ctx, set) })
	if ctx.Err() != nil {
		return core.Halt
	}
	return s.conclude(e, reports)
}

func (s *gates) conclude(e *evaluation, reports []report) core.Verdict {
	for _, r := range reports {
		s.setOutcomes.Add(&setOutcome{kernel.NewRecord("psout"), r, e})
	}
	t := tallyOf(reports...)
	switch {
	case t.errored > 0:
		e.setStatus(errored)
	case t.verdict() != core.Proceed:
		e.setStatus(failed)
	default:
		e.setStatus(passed)
	}
	return t.verdict()
}

// listSetOutcomes returns, whole, each set that has an outcome which one of the filters matches.
func (s *gates) listSetOutcomes(c *kernel.Call, e *evaluation) (*jsonapi.Reply, error) {
	var filters []func(engine.PolicyOutcome) bool
	for name := range c.Query {
		group, isStatus := strings.CutSuffix(name, "[status]")
		if !isStatus || !strings.HasPrefix(group, "filter[") {
			continue
		}
		status, level := c.Query.Get(name), cmp.Or(c.Query.Get(group+"[enforcementLevel]"), c.Query.Get(group+"[enforcement_level]"))
		if !slices.Contains([]string{passed, failed, errored}, status) ||
			!slices.Contains([]string{"", engine.Advisory, engine.Mandatory}, level) {
			return nil, jsonapi.BadRequest("A filter's status must be passed, failed or errored, and its level advisory or mandatory")
		}
		filters = append(filters, func(o engine.PolicyOutcome) bool {
			return o.Status == status && (status == errored || strings.HasSuffix(o.Enforcement, level))
		})
	}
	return kernel.Paged(c, lists.Filter(s.setOutcomesOf.Of(e), func(o *setOutcome) bool {
		return len(filters) == 0 || slices.ContainsFunc(filters, func(matches func(engine.PolicyOutcome) bool) bool {
			return slices.ContainsFunc(o.outcomes, matches) || o.problem != "" && matches(engine.PolicyOutcome{Status: errored})
		})
	}), renderSetOutcome)
}

func (s *gates) renderEvaluation(e *evaluation) jsonapi.Resource {
	path := "/policy-evaluations/" + e.ID
	reports := lists.Map(s.setOutcomesOf.Of(e), func(o *setOutcome) report { return o.report })
	return jsonapi.Resource{
		ID: e.ID, Type: policyEvaluations, Links: jsonapi.SelfLink(path),
		Attributes: jsonapi.Encode(struct {
			stepAttributes
			Kind   string         `json:"policy-kind"`
			Counts map[string]int `json:"result-count"`
		}{e.attributes(), e.kind, tallyOf(reports...).resultCount()}),
		Relationships: jsonapi.Relationships{
			"policy-attachable": jsonapi.ToOne(taskStages, e.stage.ID), setOutcomes: jsonapi.Related(path + "/" + setOutcomes),
		},
	}
}

type outcomeAttributes struct {
	Name        string `json:"policy_name"`
	Description string `json:"description"`
	Query       string `json:"query,omitempty"`
	Enforcement string `json:"enforcement_level,omitempty"`
	Status      string `json:"status"`
}

func describeOutcome(o engine.PolicyOutcome) outcomeAttributes {
	attributes := outcomeAttributes{o.Name, o.Description, o.Query, o.Enforcement, o.Status}
	switch o.Status {
	case engine.PolicyErrored:
		attributes.Enforcement = ""
	case engine.PolicyNotEvaluated:
		// The description is what the CLI shows.
		attributes.Description = strings.TrimSpace(notEvaluatedNote + " " + o.Description)
	}
	return attributes
}

func renderSetOutcome(o *setOutcome) jsonapi.Resource {
	t, warnings := tallyOf(o.report), []string{}
	if t.notEvaluated > 0 {
		warnings = append(warnings, notEvaluatedNote)
	}
	return jsonapi.Resource{
		ID: o.ID, Type: setOutcomes,
		Attributes: jsonapi.Encode(struct {
			Name        string              `json:"policy-set-name"`
			Description *string             `json:"policy-set-description"`
			ToolVersion string              `json:"policy-tool-version"`
			Overridable bool                `json:"overridable"`
			Error       string              `json:"error"`
			Warnings    []string            `json:"warnings"`
			Outcomes    []outcomeAttributes `json:"outcomes"`
			Counts      map[string]int      `json:"result-count"`
		}{
			o.set.Name, jsonapi.Nullable(o.set.Description), o.set.ToolVersion, o.set.Overridable, o.problems(), warnings,
			lists.Map(o.outcomes, describeOutcome), t.resultCount(),
		}),
		Relationships: jsonapi.Relationships{"policy-evaluation": jsonapi.ToOne(policyEvaluations, o.evaluation.ID)},
	}
}
