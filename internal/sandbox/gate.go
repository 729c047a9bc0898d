package sandbox

import (
	"encoding/json"
	"net/http"
	"strings"
)

const (
	taskStages   = "task-stages"
	policyChecks = "policy-checks"

	awaitingDecision = "_awaiting_decision"
)

// gate is a failed policy check or task stage that a scripted run has met.
type gate struct {
	record
	kind, stage string
	run         *run
	overridden  bool
}

func needsOverride(status string) bool {
	return status == "policy_override" || status == "tf_policy_override" || strings.HasSuffix(status, awaitingDecision)
}

func (s *Server) addGate(r *run, status string) *gate {
	g := &gate{record: newRecord("ts"), kind: taskStages, stage: "post_plan", run: r}
	switch status {
	case "policy_override", statusPolicySoftFailed:
		g.record, g.kind = newRecord("polchk"), policyChecks
	}
	if stage, ok := strings.CutSuffix(status, awaitingDecision); ok {
		g.stage = stage
	}
	s.gates[g.id] = g
	r.gates = append(r.gates, g)
	return g
}

func (r *run) gatesOf(kind string) []*gate {
	return filtered(r.gates, func(g *gate) bool { return g.kind == kind })
}

func (g *gate) overridable() bool { return !g.overridden && !g.run.final() && g.run.stopAs == "" }

func (g *gate) resultID() string { return "taskrs" + g.id[len("ts"):] }

func (s *Server) gateRoutes() {
	ofKind := func(kind string) finder[gate] {
		return func(c *call) *gate {
			if g := s.gates[c.PathValue("id")]; g != nil && g.kind == kind {
				return g
			}
			return nil
		}
	}
	for _, kind := range []string{taskStages, policyChecks} {
		s.route("GET runs/{id}/"+kind, with(byID(s.runs), func(c *call, r *run) (*reply, error) {
			return paged(c, r.gatesOf(kind), renderGate)
		}), absentFromOTF)
		s.route("GET "+kind+"/{id}", with(ofKind(kind), readGate), absentFromOTF)
		s.route("POST "+kind+"/{id}/actions/override", with(ofKind(kind), overrideGate), absentFromOTF)
	}
	s.policyEvaluationRoutes(ofKind(taskStages))
	s.route("GET policy-checks/{id}/output", with(ofKind(policyChecks), func(*call, *gate) (*reply, error) {
		return rawReply(http.StatusOK, octetStream, []byte("Sentinel Result: false\n\nOne soft-mandatory policy failed.\n")), nil
	}), absentFromOTF)
}

func readGate(c *call, g *gate) (*reply, error) {
	wanted, err := c.includes("task_results", "policy_evaluations", "run", "run.workspace")
	if !wanted["task_results"] || g.kind != taskStages || g.evaluatesPolicy() {
		return one(renderGate(g)), err
	}
	return one(renderGate(g), resource{ID: g.resultID(), Type: "task-results", Attributes: encode(map[string]string{
		"status": "failed", "message": "The task failed.", "task-name": "scripted-task", "workspace-task-enforcement-level": "mandatory",
	})}), err
}

func overrideGate(_ *call, g *gate) (*reply, error) {
	if !g.overridable() {
		return nil, transitionNotAllowed()
	}
	g.overridden = true
	g.run.nudge()
	return one(renderGate(g)), nil
}

var gatePermissions = granted("override override-policy override-tasks")

func renderGate(g *gate) resource {
	attributes := struct {
		Status      string          `json:"status"`
		Stage       string          `json:"stage,omitempty"`
		Scope       string          `json:"scope,omitempty"`
		Result      json.RawMessage `json:"result,omitempty"`
		Actions     map[string]bool `json:"actions"`
		Permissions json.RawMessage `json:"permissions"`
	}{Actions: map[string]bool{"is-overridable": g.overridable()}, Permissions: gatePermissions}
	rels := relationships{"run": toOne("runs", g.run.id)}
	if g.kind == policyChecks {
		attributes.Status, attributes.Scope = "soft_failed", "organization"
		attributes.Result = json.RawMessage(`{"result":false,"passed":0,"total-failed":1,"hard-failed":0,"soft-failed":1,"advisory-failed":0}`)
		if g.overridden {
			attributes.Status = "overridden"
		}
	} else {
		attributes.Status, attributes.Stage = "awaiting_override", g.stage
		results, evaluations := []record{{id: g.resultID()}}, []record{}
		if g.evaluatesPolicy() {
			results, evaluations = nil, []record{{id: g.evaluationID()}}
		}
		rels["task-results"], rels[policyEvaluations] = toMany("task-results", results), toMany(policyEvaluations, evaluations)
		if g.overridden {
			attributes.Status = "passed"
		} else if g.run.final() {
			attributes.Status = "failed"
		}
	}
	return resource{ID: g.id, Type: g.kind, Attributes: encode(attributes), Relationships: rels}
}
