// Package gate serves the task stages, policy checks and policy evaluations that stop a run.
package gate

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const (
	taskStages   = "task-stages"
	policyChecks = "policy-checks"
)

// gate is a failed policy check or task stage that a scripted run has met.
type gate struct {
	kernel.Record
	kind, stage string
	run         *core.Run
	overridden  bool
}

func (g *gate) Scope() rights.Scope { return g.run.Scope() }

func (s *gates) addGate(r *core.Run, status string) *gate {
	g := &gate{Record: kernel.NewRecord("ts"), kind: taskStages, stage: "post_plan", run: r}
	switch status {
	case "policy_override", core.StatusPolicySoftFailed:
		g.Record, g.kind = kernel.NewRecord("polchk"), policyChecks
	}
	if stage, ok := strings.CutSuffix(status, core.AwaitingDecision); ok {
		g.stage = stage
	}
	s.table.Add(g)
	return g
}

func (s *gates) gatesOf(r *core.Run, kind string) []*gate {
	return lists.Filter(s.onRun.Of(r), func(g *gate) bool { return g.kind == kind })
}

func (g *gate) overridable() bool { return !g.overridden && !g.run.Final() && g.run.StopAs == "" }

func (g *gate) resultID() string { return "taskrs" + g.ID[len("ts"):] }

type gates struct {
	*core.Service
	table kernel.Table[gate]
	onRun *kernel.Index[*core.Run, gate]
}

// Register adds the policy checks and task stages that stop scripted runs.
func Register(base *core.Service) {
	s := &gates{Service: base}
	s.onRun = kernel.Children(&s.Runs, &s.table, func(g *gate) *core.Run { return g.run })
	s.ProvideGates(func(r *core.Run, status string) func() bool {
		g := s.addGate(r, status)
		return func() bool { return g.overridden }
	})
	s.IncludeWithRun("task_stages", func(r *core.Run) []jsonapi.Resource { return lists.Map(s.gatesOf(r, taskStages), renderGate) })
	s.Runs.OnLink(func(r *core.Run, rels jsonapi.Relationships) {
		if !s.Dialect.SparseRuns {
			rels[taskStages] = jsonapi.ToMany(taskStages, s.gatesOf(r, taskStages))
			rels[policyChecks] = jsonapi.ToMany(policyChecks, s.gatesOf(r, policyChecks))
		}
	})

	ofKind := func(kind string) kernel.Finder[gate] {
		return func(c *kernel.Call) *gate {
			if g := s.table.Get(c.PathValue("id")); g != nil && g.kind == kind {
				return g
			}
			return nil
		}
	}
	for _, kind := range []string{taskStages, policyChecks} {
		s.Route("GET runs/{id}/"+kind, rights.ReadRuns,
			kernel.With(kernel.ByID(&s.Runs), func(c *kernel.Call, r *core.Run) (*jsonapi.Reply, error) {
				return kernel.Paged(c, s.gatesOf(r, kind), renderGate)
			}))
		s.Route("GET "+kind+"/{id}", rights.ReadRuns, kernel.With(ofKind(kind), readGate))
		s.Route("POST "+kind+"/{id}/actions/override", rights.OverridePolicies, kernel.With(ofKind(kind), overrideGate))
	}
	s.policyEvaluationRoutes(ofKind(taskStages))
	s.Route("GET policy-checks/{id}/output", rights.ReadRuns,
		kernel.With(ofKind(policyChecks), func(*kernel.Call, *gate) (*jsonapi.Reply, error) {
			return jsonapi.RawReply(http.StatusOK, jsonapi.OctetStream,
				[]byte("Sentinel Result: false\n\nOne soft-mandatory policy failed.\n")), nil
		}))
}

func readGate(c *kernel.Call, g *gate) (*jsonapi.Reply, error) {
	wanted, err := c.Includes("task_results", "policy_evaluations", "run", "run.workspace")
	if !wanted["task_results"] || g.kind != taskStages || g.evaluatesPolicy() {
		return jsonapi.One(renderGate(g)), err
	}
	return jsonapi.One(renderGate(g), jsonapi.Resource{ID: g.resultID(), Type: "task-results", Attributes: jsonapi.Encode(map[string]string{
		"status": "failed", "message": "The task failed.", "task-name": "scripted-task", "workspace-task-enforcement-level": "mandatory",
	})}), err
}

func overrideGate(_ *kernel.Call, g *gate) (*jsonapi.Reply, error) {
	if !g.overridable() {
		return nil, core.TransitionNotAllowed()
	}
	g.overridden = true
	g.run.Wake()
	return jsonapi.One(renderGate(g)), nil
}

var gatePermissions = kernel.NewPermissions(map[string]rights.Set{
	"override": rights.OverridePolicies, "override-policy": rights.OverridePolicies, "override-tasks": rights.OverridePolicies,
})

func renderGate(g *gate) jsonapi.Resource {
	attributes := struct {
		Status      string          `json:"status"`
		Stage       string          `json:"stage,omitempty"`
		Scope       string          `json:"scope,omitempty"`
		Result      json.RawMessage `json:"result,omitempty"`
		Actions     map[string]bool `json:"actions"`
		Permissions json.RawMessage `json:"permissions"`
	}{Actions: map[string]bool{"is-overridable": g.overridable()}, Permissions: gatePermissions.Render(rights.All)}
	rels := jsonapi.Relationships{"run": jsonapi.ToOne("runs", g.run.ID)}
	if g.kind == policyChecks {
		attributes.Status, attributes.Scope = "soft_failed", "organization"
		attributes.Result = json.RawMessage(
			`{"result":false,"passed":0,"total-failed":1,"hard-failed":0,"soft-failed":1,"advisory-failed":0}`)
		if g.overridden {
			attributes.Status = "overridden"
		}
	} else {
		attributes.Status, attributes.Stage = "awaiting_override", g.stage
		results, evaluations := []kernel.Record{{ID: g.resultID()}}, []kernel.Record{}
		if g.evaluatesPolicy() {
			results, evaluations = nil, []kernel.Record{{ID: g.evaluationID()}}
		}
		rels["task-results"] = jsonapi.ToMany("task-results", results)
		rels[policyEvaluations] = jsonapi.ToMany(policyEvaluations, evaluations)
		if g.overridden {
			attributes.Status = "passed"
		} else if g.run.Final() {
			attributes.Status = "failed"
		}
	}
	return jsonapi.Resource{ID: g.ID, Type: g.kind, Attributes: jsonapi.Encode(attributes), Relationships: rels}
}
