package team

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// grant is a team's access to a workspace or a project.
type grant struct {
	kernel.Record
	access
	model    *accessModel
	team     *Team
	targetID string
	target   rights.Scoped
}

func (g *grant) Scope() rights.Scope { return g.target.Scope() }

type grantKey struct {
	team     *Team
	targetID string
}

type grants struct {
	*core.Service
	teams    *Teams
	between  *kernel.Index[grantKey, grant]
	table    kernel.Table[grant]
	onTarget *kernel.Index[string, grant]
	ofTeam   *kernel.Index[*Team, grant]
}

func registerGrants(teams *Teams) *grants {
	s := &grants{Service: teams.Service, teams: teams}
	s.onTarget = kernel.IndexBy(&s.table, func(g *grant) string { return g.targetID })
	s.between = kernel.IndexBy(&s.table, func(g *grant) grantKey { return grantKey{g.team, g.targetID} })
	s.ofTeam = kernel.Children(&teams.Table, &s.table, func(g *grant) *Team { return g.team })
	s.Workspaces.OnDelete(func(w *core.Workspace) { s.onTarget.DeleteAll(w.ID) })
	s.Projects.OnDelete(func(p *core.Project) { s.onTarget.DeleteAll(p.ID) })

	for _, model := range []*accessModel{workspaceAccess, projectAccess} {
		find := func(c *kernel.Call) *grant {
			if g := s.table.Get(c.PathValue("id")); g != nil && g.model == model && g.team.Org.Entitled(teamsFeature) {
				return g
			}
			return nil
		}
		s.Route("GET "+model.kind, model.toRead, func(c *kernel.Call) (*jsonapi.Reply, error) { return s.listGrants(c, model) })
		s.Route("POST "+model.kind, model.toManage, func(c *kernel.Call) (*jsonapi.Reply, error) { return s.createGrant(c, model) })
		s.Route("GET "+model.kind+"/{id}", model.toRead, kernel.With(find, s.readGrant))
		s.Route("PATCH "+model.kind+"/{id}", model.toManage, kernel.With(find, updateGrant))
		s.Route("DELETE "+model.kind+"/{id}", model.toManage, kernel.With(find, s.table.ServeDelete))
	}
	return s
}

// allowedTarget finds a workspace or a project on which the caller holds the route's right.
func (s *grants) allowedTarget(c *kernel.Call, model *accessModel, id string) (rights.Scoped, error) {
	if w := s.Workspaces.Get(id); w != nil && model == workspaceAccess {
		return w, jsonapi.FirstError(c.Allow(w), w.Org.Require(teamsFeature))
	}
	if p := s.Projects.Get(id); p != nil && model == projectAccess {
		return p, jsonapi.FirstError(c.Allow(p), p.Org.Require(teamsFeature))
	}
	return nil, jsonapi.ErrNotFound
}

func (s *grants) listGrants(c *kernel.Call, model *accessModel) (*jsonapi.Reply, error) {
	id := c.Query.Get("filter[" + model.target + "][id]")
	if id == "" && model == workspaceAccess && s.Quirks.ListsAccessOfTeam {
		return s.listGrantsOfTeam(c)
	}
	if _, err := s.allowedTarget(c, model, id); err != nil {
		return nil, err
	}
	shown := lists.Filter(s.onTarget.Of(id), func(g *grant) bool { return s.shows(c, g) })
	if model == workspaceAccess {
		return kernel.PagedOnRequest(c, shown, renderGrant)
	}
	return kernel.Paged(c, shown, renderGrant)
}

func (s *grants) listGrantsOfTeam(c *kernel.Call) (*jsonapi.Reply, error) {
	t := s.teams.Table.Get(c.Query.Get("filter[team][id]"))
	if t == nil || !s.teams.sees(c, t) || !t.Org.Entitled(teamsFeature) {
		return nil, jsonapi.ErrNotFound
	}
	shown := lists.Filter(s.ofTeam.Of(t), func(g *grant) bool { return g.model == workspaceAccess && c.Allow(g) == nil && s.shows(c, g) })
	if len(shown) == 0 {
		return nil, jsonapi.ErrNotFound
	}
	return kernel.PagedOnRequest(c, shown, renderGrant)
}

func (s *grants) shows(c *kernel.Call, g *grant) bool {
	return c.May(g.model.toReadAll, g) || s.teams.isOn(c.Caller, g.team)
}

func (s *grants) readGrant(c *kernel.Call, g *grant) (*jsonapi.Reply, error) {
	if !s.shows(c, g) {
		return nil, jsonapi.ErrDenied
	}
	return jsonapi.One(renderGrant(g)), nil
}

func (s *grants) createGrant(c *kernel.Call, model *accessModel) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[attributeMap](c, model.kind)
	t, teamErr := kernel.LinkedObject(data.Related, "team", "teams", &s.teams.Table)
	target, targetErr := data.Related.Linked(model.target)
	a, accessErr := model.change(access{}, data.Attributes)
	if err = jsonapi.FirstError(err, teamErr, targetErr, jsonapi.CheckType(target.Type, model.targetKind), accessErr); err != nil {
		return nil, err
	}
	object, err := s.allowedTarget(c, model, target.ID)
	if err != nil {
		return nil, err
	}
	if object.Scope().Organization != t.Org.ID {
		return nil, jsonapi.ErrNotFound
	}
	if !s.teams.sees(c, t) {
		return nil, jsonapi.ErrDenied
	}
	if !s.Quirks.AcceptDuplicateTeamAccess && len(s.between.Of(grantKey{t, target.ID})) > 0 {
		return nil, jsonapi.Taken("team")
	}
	g := &grant{Record: kernel.NewRecord(model.idPrefix), access: a, model: model, team: t, targetID: target.ID, target: object}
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
