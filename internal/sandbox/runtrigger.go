package sandbox

import (
	"net/http"
	"slices"
	"time"
)

const (
	maxTriggerSources = 20
	// triggerLockTime is how long one creation shuts out others on the same workspace.
	triggerLockTime = 5 * time.Millisecond
)

type runTrigger struct {
	record
	source, target *workspace
}

func (s *Server) runTriggerRoutes() {
	s.route("GET workspaces/{id}/run-triggers", with(s.findWorkspace, s.listRunTriggers))
	s.route("POST workspaces/{id}/run-triggers", with(s.findWorkspace, s.createRunTrigger))
	s.route("GET run-triggers/{id}", with(byID(s.runTriggers), func(c *call, t *runTrigger) (*reply, error) {
		included, err := s.includedWithTriggers(c, t)
		return one(s.renderRunTrigger(t), included...), err
	}))
	s.route("DELETE run-triggers/{id}", with(byID(s.runTriggers), func(_ *call, t *runTrigger) (*reply, error) {
		s.removeRunTrigger(t)
		return noContent(), nil
	}))
}

func (s *Server) listRunTriggers(c *call, w *workspace) (*reply, error) {
	triggers, ok := map[string][]*runTrigger{"inbound": w.inboundTriggers, "outbound": w.outboundTriggers}[c.query.Get("filter[run-trigger][type]")]
	if !ok {
		return nil, badRequest("filter[run-trigger][type] must be inbound or outbound")
	}
	page, doc, err := paginate(c, triggers)
	if err != nil {
		return nil, err
	}
	doc.Data = mapped(page, s.renderRunTrigger)
	doc.Included, err = s.includedWithTriggers(c, page...)
	return doc.reply(), err
}

func (s *Server) includedWithTriggers(c *call, triggers ...*runTrigger) ([]resource, error) {
	wanted, err := c.includes("workspace", "sourceable")
	var included []resource
	for _, t := range triggers {
		if wanted["workspace"] {
			included = append(included, s.renderWorkspace(t.target))
		}
		if wanted["sourceable"] {
			included = append(included, s.renderWorkspace(t.source))
		}
	}
	return included, err
}

func (s *Server) createRunTrigger(c *call, w *workspace) (*reply, error) {
	// The documented request has no type.
	data, err := decodeOne[struct{}](c, "run-triggers", "")
	if err != nil {
		return nil, err
	}
	if !s.quirks.OTF {
		if w.creatingTrigger {
			return nil, unprocessable("Run Trigger creation locked")
		}
		w.creatingTrigger = true
		s.unlocked(func() { sleep(s.ctx, triggerLockTime) })
		w.creatingTrigger = false
	}
	source, err := linkedObject(data.Related, "sourceable", "workspaces", s.workspaces)
	strict := !s.quirks.AcceptDuplicateRunTriggers && !s.quirks.OTF
	switch {
	case err != nil:
		return nil, err
	case s.workspaces[w.id] == nil, source.org != w.org:
		return nil, errNotFound
	case source == w:
		return nil, invalid("sourceable", "A workspace cannot trigger itself").onOTF(http.StatusUnprocessableEntity)
	case strict && slices.ContainsFunc(w.inboundTriggers, func(t *runTrigger) bool { return t.source == source }):
		return nil, taken("sourceable")
	case strict && w.triggers(source, map[*workspace]bool{}):
		return nil, invalid("sourceable", "Run triggers cannot form a cycle")
	case len(w.inboundTriggers) >= maxTriggerSources:
		return nil, invalid("sourceable", "A workspace cannot have more than 20 source workspaces")
	}
	t := &runTrigger{record: newRecord("rt"), source: source, target: w}
	s.runTriggers[t.id] = t
	w.inboundTriggers = append(w.inboundTriggers, t)
	source.outboundTriggers = append(source.outboundTriggers, t)
	return created(s.renderRunTrigger(t)), nil
}

// triggers reports whether a chain of run triggers leads from w to other.
func (w *workspace) triggers(other *workspace, visited map[*workspace]bool) bool {
	visited[w] = true
	return slices.ContainsFunc(w.outboundTriggers, func(t *runTrigger) bool {
		return t.target == other || !visited[t.target] && t.target.triggers(other, visited)
	})
}

func (s *Server) removeRunTrigger(t *runTrigger) {
	delete(s.runTriggers, t.id)
	t.target.inboundTriggers = without(t.target.inboundTriggers, t)
	t.source.outboundTriggers = without(t.source.outboundTriggers, t)
}

func (s *Server) renderRunTrigger(t *runTrigger) resource {
	attributes := struct {
		CreatedAt  timestamp `json:"created-at"`
		TargetName string    `json:"workspace-name,omitempty"`
		SourceName string    `json:"sourceable-name,omitempty"`
	}{CreatedAt: t.createdAt}
	if !s.quirks.OTF {
		attributes.TargetName, attributes.SourceName = t.target.name, t.source.name
	}
	return resource{
		ID: t.id, Type: "run-triggers", Attributes: encode(attributes), Links: selfLink("/run-triggers/" + t.id),
		Relationships: relationships{"workspace": toOne("workspaces", t.target.id), "sourceable": toOne("workspaces", t.source.id)},
	}
}
