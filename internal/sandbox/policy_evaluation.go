package sandbox

import "strings"

const policyEvaluations = "policy-evaluations"

// evaluatesPolicy is true for a task stage that failed on a policy. It has one evaluation, of one policy set.
func (g *gate) evaluatesPolicy() bool { return g.kind == taskStages && g.run.script.FailedPolicy != "" }

func (g *gate) evaluationID() string { return "poleval" + strings.TrimPrefix(g.id, "ts") }

func (s *Server) policyEvaluationRoutes(findStage finder[gate]) {
	s.route("GET task-stages/{id}/policy-evaluations", with(findStage, func(c *call, g *gate) (*reply, error) {
		return paged(c, filtered([]*gate{g}, (*gate).evaluatesPolicy), renderPolicyEvaluation)
	}), absentFromOTF)
	findEvaluated := func(c *call) *gate {
		if g := s.gates["ts"+strings.TrimPrefix(c.PathValue("id"), "poleval")]; g != nil && g.evaluatesPolicy() {
			return g
		}
		return nil
	}
	s.route("GET policy-evaluations/{id}/policy-set-outcomes", with(findEvaluated, func(c *call, g *gate) (*reply, error) {
		return paged(c, []*gate{g}, renderPolicySetOutcome)
	}), absentFromOTF)
}

func renderPolicyEvaluation(g *gate) resource {
	status := "failed"
	if g.overridden {
		status = "overridden"
	}
	return resource{
		ID: g.evaluationID(), Type: policyEvaluations, Attributes: encode(map[string]string{"status": status, "policy-kind": "opa"}),
		Relationships: relationships{"policy-attachable": toOne(taskStages, g.id)},
	}
}

// renderPolicySetOutcome also lists the policies that did not stop the run, as the API does.
func renderPolicySetOutcome(g *gate) resource {
	type outcome struct {
		Name        string `json:"policy_name"`
		Status      string `json:"status"`
		Enforcement string `json:"enforcement_level"`
	}
	return resource{
		ID: "psout" + strings.TrimPrefix(g.id, "ts"), Type: "policy-set-outcomes",
		Relationships: relationships{"policy-evaluation": toOne(policyEvaluations, g.evaluationID())},
		Attributes: encode(struct {
			Name        string    `json:"policy-set-name"`
			Overridable bool      `json:"overridable"`
			Outcomes    []outcome `json:"outcomes"`
		}{"scripted-policies", g.overridable(), []outcome{
			{"scripted-pass", "passed", "mandatory"},
			{"scripted-advice", "failed", "advisory"},
			{g.run.script.FailedPolicy, "failed", "mandatory"},
		}}),
	}
}
