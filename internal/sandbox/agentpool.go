package sandbox

import "slices"

type agentPool struct {
	record
	owned
	poolSettings
	tokens []*agentToken
}

type poolSettings struct {
	name                                  string
	organizationScoped                    bool
	allowedWorkspaces, excludedWorkspaces []*workspace
	allowedProjects                       []*project
}

func (p *poolSettings) admitsProject(prj *project) bool {
	return p.organizationScoped || slices.Contains(p.allowedProjects, prj)
}

// admits reports whether a workspace in that project may use the pool. An exclusion wins over any grant.
func (p *poolSettings) admits(w *workspace, prj *project) bool {
	return !slices.Contains(p.excludedWorkspaces, w) && (p.admitsProject(prj) || slices.Contains(p.allowedWorkspaces, w))
}

func (p *agentPool) users() []*workspace {
	return filtered(p.org.workspaces, func(w *workspace) bool { return w.effectiveExecution().pool == p })
}

func (s *Server) agentPoolRoutes() {
	find := byID(s.agentPools)
	s.route("GET organizations/{org}/agent-pools", with(s.findOrganization, listAgentPools))
	s.route("POST organizations/{org}/agent-pools", with(s.findOrganization, s.createAgentPool))
	s.route("GET agent-pools/{id}", with(find, s.readAgentPool))
	s.route("PATCH agent-pools/{id}", with(find, s.updateAgentPool))
	s.route("DELETE agent-pools/{id}", with(find, s.deleteAgentPool))
	// The sandbox executes a pool's runs itself, so no agent ever registers.
	s.route("GET agent-pools/{id}/agents", with(find, func(*call, *agentPool) (*reply, error) {
		return emptyList(), nil
	}), absentFromOTF)
}

func listAgentPools(c *call, org *organization) (*reply, error) {
	workspaceName, projectName := c.query.Get("filter[allowed_workspaces][name]"), c.query.Get("filter[allowed_projects][name]")
	return paged(c, filtered(org.agentPools, func(p *agentPool) bool {
		return c.quirks.OTF || containsFold(p.name, c.query.Get("q")) &&
			(workspaceName == "" || slices.ContainsFunc(org.workspaces, func(w *workspace) bool { return w.name == workspaceName && p.admits(w, w.project) })) &&
			(projectName == "" || slices.ContainsFunc(org.projects, func(o *project) bool { return o.name == projectName && p.admitsProject(o) }))
	}), renderAgentPool)
}

func (s *Server) readAgentPool(c *call, p *agentPool) (*reply, error) {
	wanted, err := c.includes("workspaces", "hyok_configurations")
	if err != nil {
		return nil, err
	}
	if wanted["workspaces"] {
		return one(renderAgentPool(p), mapped(p.users(), s.renderWorkspace)...), nil
	}
	return one(renderAgentPool(p)), nil
}

func (s *Server) createAgentPool(c *call, org *organization) (*reply, error) {
	p := &agentPool{record: newRecord("apool"), owned: owned{org}, poolSettings: poolSettings{organizationScoped: true}}
	if err := s.changeAgentPool(c, p); err != nil {
		return nil, err
	}
	s.agentPools[p.id] = p
	org.agentPools = append(org.agentPools, p)
	return created(renderAgentPool(p)), nil
}

func (s *Server) updateAgentPool(c *call, p *agentPool) (*reply, error) {
	if err := s.changeAgentPool(c, p); err != nil {
		return nil, err
	}
	return one(renderAgentPool(p)), nil
}

func (s *Server) changeAgentPool(c *call, p *agentPool) error {
	data, err := decodeOne[struct {
		Name               field[string] `json:"name"`
		OrganizationScoped field[bool]   `json:"organization-scoped"`
	}](c, "agent-pools")
	if err != nil {
		return err
	}
	if s.quirks.OTF {
		delete(data.Related, "allowed-projects")
		delete(data.Related, "excluded-workspaces")
	}
	next := p.poolSettings
	data.Attributes.Name.update(&next.name)
	data.Attributes.OrganizationScoped.update(&next.organizationScoped)
	err = firstError(
		checkName(next.name),
		checkUnique(p.org.agentPools, p, next.name, func(o *agentPool) string { return o.name }),
		replaceLinked(&next.allowedWorkspaces, data.Related, "allowed-workspaces", "workspaces", p.org, s.workspaces),
		replaceLinked(&next.excludedWorkspaces, data.Related, "excluded-workspaces", "workspaces", p.org, s.workspaces),
		replaceLinked(&next.allowedProjects, data.Related, "allowed-projects", "projects", p.org, s.projects),
	)
	if err != nil {
		return err
	}
	stranded := first(p.users(), func(w *workspace) bool { return p.admits(w, w.project) && !next.admits(w, w.project) })
	if stranded != nil && !s.quirks.AllowNarrowingPoolInUse {
		return invalid("allowed-workspaces", "Agent pool is still being used by workspace "+stranded.name+", which would lose access to it")
	}
	p.poolSettings = next
	return nil
}

func (s *Server) deleteAgentPool(_ *call, p *agentPool) (*reply, error) {
	if users := p.users(); len(users) > 0 {
		return nil, unprocessable("Agent pool is still being used by workspace " + users[0].name)
	}
	if p.org.execution.pool == p || slices.ContainsFunc(p.org.projects, func(o *project) bool { return o.execution.pool == p }) {
		return nil, unprocessable("Agent pool is still the default of a project or of the organization")
	}
	for _, token := range p.tokens {
		delete(s.agentTokens, token.id)
	}
	delete(s.agentPools, p.id)
	p.org.agentPools = without(p.org.agentPools, p)
	return noContent(), nil
}

func renderAgentPool(p *agentPool) resource {
	path := "/agent-pools/" + p.id
	return resource{
		ID: p.id, Type: "agent-pools", Links: selfLink(path),
		Attributes: encode(struct {
			Name               string    `json:"name"`
			CreatedAt          timestamp `json:"created-at"`
			OrganizationScoped bool      `json:"organization-scoped"`
			AgentCount         int       `json:"agent-count"`
		}{p.name, p.createdAt, p.organizationScoped, 0}),
		Relationships: relationships{
			"organization":          toOne("organizations", p.org.name),
			"agents":                related(path + "/agents"),
			"authentication-tokens": related(path + "/authentication-tokens"),
			"workspaces":            toMany("workspaces", p.users()),
			"allowed-workspaces":    toMany("workspaces", p.allowedWorkspaces),
			"excluded-workspaces":   toMany("workspaces", p.excludedWorkspaces),
			"allowed-projects":      toMany("projects", p.allowedProjects),
		},
	}
}
