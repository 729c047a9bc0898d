package gate

import (
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const policyEvaluations = "policy-evaluations"

// evaluatesPolicy is true for a task stage that failed on a policy. It has one evaluation, of one policy set.
func (g *gate) evaluatesPolicy() bool { return g.kind == taskStages && g.run.Script.FailedPolicy != "" }

func (g *gate) evaluationID() string { return "poleval" + strings.TrimPrefix(g.ID, "ts") }

func (s *gates) policyEvaluationRoutes(findStage kernel.Finder[gate]) {
	s.Route("GET task-stages/{id}/policy-evaluations", rights.ReadRuns,
		kernel.With(findStage, func(c *kernel.Call, g *gate) (*jsonapi.Reply, error) {
			return kernel.Paged(c, lists.Filter([]*gate{g}, (*gate).evaluatesPolicy), renderPolicyEvaluation)
		}))
	findEvaluated := func(c *kernel.Call) *gate {
		if g := s.table.Get("ts" + strings.TrimPrefix(c.PathValue("id"), "poleval")); g != nil && g.evaluatesPolicy() {
			return g
		}
		return nil
	}
	s.Route("GET policy-evaluations/{id}/policy-set-outcomes", rights.ReadRuns,
		kernel.With(findEvaluated, func(c *kernel.Call, g *gate) (*jsonapi.Reply, error) {
			return kernel.Paged(c, []*gate{g}, renderPolicySetOutcome)
		}))
}

func renderPolicyEvaluation(g *gate) jsonapi.Resource {
	status := "failed"
	if g.overridden {
		status = "overridden"
	}
	return jsonapi.Resource{
		ID: g.evaluationID(), Type: policyEvaluations,
		Attributes:    jsonapi.Encode(map[string]string{"status": status, "policy-kind": "opa"}),
		Relationships: jsonapi.Relationships{"policy-attachable": jsonapi.ToOne(taskStages, g.ID)},
	}
}

// renderPolicySetOutcome also lists the policies that did not stop the run, as the API does.
func renderPolicySetOutcome(g *gate) jsonapi.Resource {
	type outcome struct {
		Name        string `json:"policy_name"`
		Status      string `json:"status"`
		Enforcement string `json:"enforcement_level"`
	}
	return jsonapi.Resource{
		ID: "psout" + strings.TrimPrefix(g.ID, "ts"), Type: "policy-set-outcomes",
		Relationships: jsonapi.Relationships{"policy-evaluation": jsonapi.ToOne(policyEvaluations, g.evaluationID())},
		Attributes: jsonapi.Encode(struct {
			Name        string    `json:"policy-set-name"`
			Overridable bool      `json:"overridable"`
			Outcomes    []outcome `json:"outcomes"`
		}{"scripted-policies", g.overridable(), []outcome{
			{"scripted-pass", "passed", "mandatory"},
			{"scripted-advice", "failed", "advisory"},
			{g.run.Script.FailedPolicy, "failed", "mandatory"},
		}}),
	}
}
