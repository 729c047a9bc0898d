package team

import (
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

// grant is a team's access to a workspace or a project.
type grant struct {
	kernel.Record
	access
	model    *accessModel
	team     *team
	targetID string
}

type grants struct {
	*core.Service
	teams    *kernel.Table[team]
	table    kernel.Table[grant]
	onTarget *kernel.Index[string, grant]
}

func registerGrants(base *core.Service, teams *kernel.Table[team]) {
	s := &grants{Service: base, teams: teams}
	s.onTarget = kernel.IndexBy(&s.table, func(g *grant) string { return g.targetID })
	kernel.Children(teams, &s.table, func(g *grant) *team { return g.team })
	s.Workspaces.OnDelete(func(w *core.Workspace) { s.onTarget.DeleteAll(w.ID) })
	s.Projects.OnDelete(func(p *core.Project) { s.onTarget.DeleteAll(p.ID) })

	for _, model := range []*accessModel{workspaceAccess, projectAccess} {
		find := func(c *kernel.Call) *grant {
			if g := s.table.Get(c.PathValue("id")); g != nil && g.model == model {
				return g
			}
			return nil
		}
		s.Route("GET "+model.kind, func(c *kernel.Call) (*jsonapi.Reply, error) { return s.listGrants(c, model) })
		s.Route("POST "+model.kind, func(c *kernel.Call) (*jsonapi.Reply, error) { return s.createGrant(c, model) })
		s.Route("GET "+model.kind+"/{id}", kernel.Show(find, renderGrant))
		s.Route("PATCH "+model.kind+"/{id}", kernel.With(find, updateGrant))
		s.Route("DELETE "+model.kind+"/{id}", kernel.With(find, s.table.ServeDelete))
	}
}

// organizationOfTarget returns nil when there is no such workspace or project.
func (s *grants) organizationOfTarget(model *accessModel, id string) *core.Organization {
	if w := s.Workspaces.Get(id); w != nil && model == workspaceAccess {
		return w.Org
	}
	if p := s.Projects.Get(id); p != nil && model == projectAccess {
		return p.Org
	}
	return nil
}

func (s *grants) listGrants(c *kernel.Call, model *accessModel) (*jsonapi.Reply, error) {
	id := c.Query.Get("filter[" + model.target + "][id]")
	if s.organizationOfTarget(model, id) == nil {
		return nil, jsonapi.ErrNotFound
	}
	if model == workspaceAccess && !c.Query.Has("page[number]") && !c.Query.Has("page[size]") {
		return jsonapi.Unpaged(s.onTarget.Of(id), renderGrant), nil
	}
	return kernel.Paged(c, s.onTarget.Of(id), renderGrant)
}

func (s *grants) createGrant(c *kernel.Call, model *accessModel) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[attributeMap](c, model.kind)
	t, teamErr := kernel.LinkedObject(data.Related, "team", "teams", s.teams)
	target, targetErr := data.Related.Linked(model.target)
	a, accessErr := model.change(access{}, data.Attributes)
	if err = jsonapi.FirstError(err, teamErr, targetErr, jsonapi.CheckType(target.Type, model.targetKind), accessErr); err != nil {
		return nil, err
	}
	if s.organizationOfTarget(model, target.ID) != t.Org {
		return nil, jsonapi.ErrNotFound
	}
	if !s.Quirks.AcceptDuplicateTeamAccess && slices.ContainsFunc(s.onTarget.Of(target.ID), func(g *grant) bool { return g.team == t }) {
		return nil, jsonapi.Taken("team")
	}
	g := &grant{Record: kernel.NewRecord(model.idPrefix), access: a, model: model, team: t, targetID: target.ID}
	s.table.Add(g)
	return jsonapi.Created(renderGrant(g)), nil
}

func updateGrant(c *kernel.Call, g *grant) (*jsonapi.Reply, error) {
	// The documented request has no type.
	data, err := kernel.DecodeOne[attributeMap](c, g.model.kind, "")
	if err == nil {
		g.access, err = g.model.change(g.access, data.Attributes)
	}
	return jsonapi.One(renderGrant(g)), err
}

func renderGrant(g *grant) jsonapi.Resource {
	m := g.model
	return jsonapi.Resource{
		ID: g.ID, Type: m.kind, Attributes: m.render(g.access), Links: jsonapi.SelfLink("/" + m.kind + "/" + g.ID),
		Relationships: jsonapi.Relationships{"team": jsonapi.ToOne("teams", g.team.ID), m.target: jsonapi.ToOne(m.targetKind, g.targetID)},
	}
}
