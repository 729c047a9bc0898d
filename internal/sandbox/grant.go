package sandbox

import "slices"

// grant is a team's access to a workspace or a project.
type grant struct {
	record
	access
	model    *accessModel
	team     *team
	targetID string
}

func (s *Server) grantRoutes() {
	for _, model := range []*accessModel{workspaceAccess, projectAccess} {
		find := func(c *call) *grant {
			if g := s.grants[c.PathValue("id")]; g != nil && g.model == model {
				return g
			}
			return nil
		}
		s.route("GET "+model.kind, func(c *call) (*reply, error) { return s.listGrants(c, model) }, absentFromOTF)
		s.route("POST "+model.kind, func(c *call) (*reply, error) { return s.createGrant(c, model) }, absentFromOTF)
		s.route("GET "+model.kind+"/{id}", show(find, renderGrant), absentFromOTF)
		s.route("PATCH "+model.kind+"/{id}", with(find, updateGrant), absentFromOTF)
		s.route("DELETE "+model.kind+"/{id}", with(find, func(_ *call, g *grant) (*reply, error) {
			s.removeGrant(g)
			return noContent(), nil
		}), absentFromOTF)
	}
}

// organizationOfTarget returns nil when there is no such workspace or project.
func (s *Server) organizationOfTarget(model *accessModel, id string) *organization {
	if w := s.workspaces[id]; w != nil && model == workspaceAccess {
		return w.org
	}
	if p := s.projects[id]; p != nil && model == projectAccess {
		return p.org
	}
	return nil
}

func (s *Server) listGrants(c *call, model *accessModel) (*reply, error) {
	id := c.query.Get("filter[" + model.target + "][id]")
	if s.organizationOfTarget(model, id) == nil {
		return nil, errNotFound
	}
	if model == workspaceAccess && !c.query.Has("page[number]") && !c.query.Has("page[size]") {
		return unpaged(s.grantsByTarget[id], renderGrant), nil
	}
	return paged(c, s.grantsByTarget[id], renderGrant)
}

func (s *Server) createGrant(c *call, model *accessModel) (*reply, error) {
	data, err := decodeOne[attributeMap](c, model.kind)
	t, teamErr := linkedObject(data.Related, "team", "teams", s.teams)
	target, targetErr := data.Related.linked(model.target)
	a, accessErr := model.change(access{}, data.Attributes)
	if err = firstError(err, teamErr, targetErr, checkType(target.Type, model.targetKind), accessErr); err != nil {
		return nil, err
	}
	if s.organizationOfTarget(model, target.ID) != t.org {
		return nil, errNotFound
	}
	if !s.quirks.AcceptDuplicateTeamAccess && slices.ContainsFunc(s.grantsByTarget[target.ID], func(g *grant) bool { return g.team == t }) {
		return nil, taken("team")
	}
	g := &grant{record: newRecord(model.idPrefix), access: a, model: model, team: t, targetID: target.ID}
	s.grants[g.id] = g
	s.grantsByTarget[target.ID] = append(s.grantsByTarget[target.ID], g)
	return created(renderGrant(g)), nil
}

func updateGrant(c *call, g *grant) (*reply, error) {
	// The documented request has no type.
	data, err := decodeOne[attributeMap](c, g.model.kind, "")
	if err == nil {
		g.access, err = g.model.change(g.access, data.Attributes)
	}
	return one(renderGrant(g)), err
}

func (s *Server) removeGrant(g *grant) {
	delete(s.grants, g.id)
	s.grantsByTarget[g.targetID] = without(s.grantsByTarget[g.targetID], g)
}

func (s *Server) removeGrantsTo(targetID string) {
	for _, g := range s.grantsByTarget[targetID] {
		delete(s.grants, g.id)
	}
	delete(s.grantsByTarget, targetID)
}

func renderGrant(g *grant) resource {
	m := g.model
	return resource{
		ID: g.id, Type: m.kind, Attributes: m.render(g.access), Links: selfLink("/" + m.kind + "/" + g.id),
		Relationships: relationships{"team": toOne("teams", g.team.id), m.target: toOne(m.targetKind, g.targetID)},
	}
}
