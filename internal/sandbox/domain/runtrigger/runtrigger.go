// Package runtrigger serves run triggers and queues their runs.
package runtrigger

import (
	"slices"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const (
	maxTriggerSources = 20
	// triggerLockTime is how long one creation shuts out others on the same workspace.
	triggerLockTime = 5 * time.Millisecond
)

type runTrigger struct {
	kernel.Record
	source, target *core.Workspace
}

func (t *runTrigger) Scope() rights.Scope { return t.target.Scope() }

type runTriggers struct {
	*core.Service
	table             kernel.Table[runTrigger]
	inbound, outbound *kernel.Index[*core.Workspace, runTrigger]
	creating          map[*core.Workspace]bool
}

// Register adds run triggers.
func Register(base *core.Service) {
	s := &runTriggers{Service: base, creating: map[*core.Workspace]bool{}}
	s.inbound = kernel.Children(&s.Workspaces, &s.table, func(t *runTrigger) *core.Workspace { return t.target })
	s.outbound = kernel.Children(&s.Workspaces, &s.table, func(t *runTrigger) *core.Workspace { return t.source })
	s.OnRunApplied(s.fire)

	s.Route("GET workspaces/{id}/run-triggers", rights.ReadRuns, kernel.With(s.FindWorkspace, s.listRunTriggers))
	s.Route("POST workspaces/{id}/run-triggers", rights.AdminWorkspace, kernel.With(s.FindWorkspace, s.createRunTrigger))
	s.Route("GET run-triggers/{id}", rights.ReadRuns, s.readRunTrigger)
	s.Route("DELETE run-triggers/{id}", rights.AdminWorkspace, kernel.With(kernel.ByID(&s.table), s.table.ServeDelete))
}

// readRunTrigger answers whoever may read either end.
func (s *runTriggers) readRunTrigger(c *kernel.Call) (*jsonapi.Reply, error) {
	t := s.table.Get(c.PathValue("id"))
	if t == nil {
		return nil, jsonapi.ErrNotFound
	}
	if c.Allow(t.target) != nil && c.Allow(t.source) != nil {
		return nil, jsonapi.ErrDenied
	}
	included, err := s.includedWithTriggers(c, t)
	return jsonapi.One(s.renderRunTrigger(t), included...), err
}

func (s *runTriggers) listRunTriggers(c *kernel.Call, w *core.Workspace) (*jsonapi.Reply, error) {
	triggers, ok := map[string][]*runTrigger{
		"inbound": s.inbound.Of(w), "outbound": s.outbound.Of(w),
	}[c.Query.Get("filter[run-trigger][type]")]
	if !ok {
		return nil, jsonapi.BadRequest("filter[run-trigger][type] must be inbound or outbound")
	}
	page, doc, err := kernel.Paginate(c, triggers)
	if err != nil {
		return nil, err
	}
	doc.Data = lists.Map(page, s.renderRunTrigger)
	doc.Included, err = s.includedWithTriggers(c, page...)
	return doc.Reply(), err
}

func (s *runTriggers) includedWithTriggers(c *kernel.Call, triggers ...*runTrigger) ([]jsonapi.Resource, error) {
	wanted, err := c.Includes("workspace", "sourceable")
	var included []jsonapi.Resource
	for _, t := range triggers {
		if wanted["workspace"] && c.May(rights.ReadRuns, t.target) {
			included = append(included, s.RenderWorkspace(t.target))
		}
		if wanted["sourceable"] && c.May(rights.ReadRuns, t.source) {
			included = append(included, s.RenderWorkspace(t.source))
		}
	}
	return included, err
}

func (s *runTriggers) createRunTrigger(c *kernel.Call, w *core.Workspace) (*jsonapi.Reply, error) {
	// The documented request has no type.
	data, err := kernel.DecodeOne[struct{}](c, "run-triggers", "")
	if err != nil {
		return nil, err
	}
	if !s.Dialect.UncheckedRunTriggers {
		if s.creating[w] {
			return nil, jsonapi.Unprocessable("Run Trigger creation locked")
		}
		s.creating[w] = true
		s.Unlocked(func() { kernel.Sleep(s.Context, triggerLockTime) })
		delete(s.creating, w)
	}
	source, err := kernel.LinkedObject(data.Related, "sourceable", "workspaces", &s.Workspaces)
	strict := !s.Quirks.AcceptDuplicateRunTriggers && !s.Dialect.UncheckedRunTriggers
	switch {
	case err != nil:
		return nil, err
	case !s.Workspaces.Has(w), source.Org != w.Org:
		return nil, jsonapi.ErrNotFound
	case !c.May(rights.ReadRuns, source):
		return nil, jsonapi.ErrDenied
	case source == w:
		return nil, jsonapi.Invalid("sourceable", "A workspace cannot trigger itself").OfKind(jsonapi.KindSelfReference)
	case strict && slices.ContainsFunc(s.inbound.Of(w), func(t *runTrigger) bool { return t.source == source }):
		return nil, jsonapi.Taken("sourceable")
	case strict && s.leadsTo(w, source, map[*core.Workspace]bool{}):
		return nil, jsonapi.Invalid("sourceable", "Run triggers cannot form a cycle")
	case len(s.inbound.Of(w)) >= maxTriggerSources:
		return nil, jsonapi.Invalid("sourceable", "A workspace cannot have more than 20 source workspaces")
	}
	t := &runTrigger{Record: kernel.NewRecord("rt"), source: source, target: w}
	s.table.Add(t)
	return jsonapi.Created(s.renderRunTrigger(t)), nil
}

// fire queues a run in each workspace that an applied run's workspace triggers.
func (s *runTriggers) fire(r *core.Run) {
	source := "tfe-api"
	if s.Dialect.NamesTriggerAsSource {
		source = "tfe-run-trigger"
	}
	for _, t := range s.outbound.Of(r.Workspace) {
		if w := t.target; w.CurrentConfiguration != nil && w.EffectiveExecution().Mode != core.ModeLocal {
			s.AddRun(w, w.CurrentConfiguration, r.Creator, core.RunOptions{
				Source: source, Message: "Triggered by " + r.ID + " in workspace " + r.Workspace.Name,
				Refresh: true, AutoApply: w.AutoApplyRunTrigger, TriggeredBy: r,
			})
		}
	}
}

// leadsTo reports whether a chain of run triggers leads from w to other.
func (s *runTriggers) leadsTo(w, other *core.Workspace, visited map[*core.Workspace]bool) bool {
	visited[w] = true
	return slices.ContainsFunc(s.outbound.Of(w), func(t *runTrigger) bool {
		return t.target == other || !visited[t.target] && s.leadsTo(t.target, other, visited)
	})
}

func (s *runTriggers) renderRunTrigger(t *runTrigger) jsonapi.Resource {
	attributes := struct {
		CreatedAt  jsonapi.Timestamp `json:"created-at"`
		TargetName string            `json:"workspace-name,omitempty"`
		SourceName string            `json:"sourceable-name,omitempty"`
	}{CreatedAt: t.CreatedAt}
	if !s.Dialect.SparseRunTriggers {
		attributes.TargetName, attributes.SourceName = t.target.Name, t.source.Name
	}
	return jsonapi.Resource{
		ID: t.ID, Type: "run-triggers", Attributes: jsonapi.Encode(attributes), Links: jsonapi.SelfLink("/run-triggers/" + t.ID),
		Relationships: jsonapi.Relationships{
			"workspace": jsonapi.ToOne("workspaces", t.target.ID), "sourceable": jsonapi.ToOne("workspaces", t.source.ID),
		},
	}
}
