package agent

import (
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

type agentPool struct {
	kernel.Record
	core.Owned
	poolSettings
	// pools lets the pool render itself for the core.
	pools *agentPools
}

type poolSettings struct {
	name                                  string
	organizationScoped                    bool
	allowedWorkspaces, excludedWorkspaces []*core.Workspace
	allowedProjects                       []*core.Project
}

// AdmitsProject reports whether a project may use the pool.
func (p *poolSettings) AdmitsProject(prj *core.Project) bool {
	return p.organizationScoped || slices.Contains(p.allowedProjects, prj)
}

// Admits reports whether a workspace in that project may use the pool. An exclusion wins over any grant.
func (p *poolSettings) Admits(w *core.Workspace, prj *core.Project) bool {
	return !slices.Contains(p.excludedWorkspaces, w) && (p.AdmitsProject(prj) || slices.Contains(p.allowedWorkspaces, w))
}

// Name returns the pool's name.
func (p *agentPool) Name() string { return p.name }

// Render returns the pool as a resource.
func (p *agentPool) Render() jsonapi.Resource { return p.pools.renderAgentPool(p) }

func (s *agentPools) usersOf(p *agentPool) []*core.Workspace {
	return lists.Filter(s.OrgWorkspaces.Of(p.Org), func(w *core.Workspace) bool { return w.EffectiveExecution().Pool == p })
}

type agentPools struct {
	*core.Service
	table kernel.Table[agentPool]
	inOrg *kernel.Index[*core.Organization, agentPool]
}

func registerPools(base *core.Service) *kernel.Table[agentPool] {
	s := &agentPools{Service: base}
	s.inOrg = kernel.Children(&s.Organizations, &s.table, (*agentPool).Organization)
	s.table.VetoDelete(s.checkUnused)
	s.Workspaces.OnDelete(func(w *core.Workspace) {
		for _, p := range s.inOrg.Of(w.Org) {
			p.allowedWorkspaces, p.excludedWorkspaces = lists.Without(p.allowedWorkspaces, w), lists.Without(p.excludedWorkspaces, w)
		}
	})
	s.Projects.OnDelete(func(deleted *core.Project) {
		for _, p := range s.inOrg.Of(deleted.Org) {
			p.allowedProjects = lists.Without(p.allowedProjects, deleted)
		}
	})
	s.ProvidePools(func(id string) core.Pool {
		if p := s.table.Get(id); p != nil {
			return p
		}
		return nil
	})

	find := kernel.ByID(&s.table)
	s.Route("GET organizations/{org}/agent-pools", rights.Member, kernel.With(s.FindOrganization, s.listAgentPools))
	s.Route("POST organizations/{org}/agent-pools", rights.ManageAgentPools, kernel.With(s.FindOrganization, s.createAgentPool))
	s.Route("GET agent-pools/{id}", rights.Member, kernel.With(find, s.readAgentPool))
	s.Route("PATCH agent-pools/{id}", rights.ManageAgentPools, kernel.With(find, s.updateAgentPool))
	s.Route("DELETE agent-pools/{id}", rights.ManageAgentPools, kernel.With(find, s.table.ServeDelete))
	// The sandbox executes a pool's runs itself, so no agent ever registers.
	s.Route("GET agent-pools/{id}/agents", rights.ManageAgentPools, kernel.With(find, func(*kernel.Call, *agentPool) (*jsonapi.Reply, error) {
		return jsonapi.EmptyList(), nil
	}))
	return &s.table
}

var poolOrders = core.Orders[agentPool]{
	"name":       func(a, b *agentPool) int { return strings.Compare(a.name, b.name) },
	"created-at": func(a, b *agentPool) int { return time.Time(a.CreatedAt).Compare(time.Time(b.CreatedAt)) },
}

func (s *agentPools) listAgentPools(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	workspaceName, projectName := c.Query.Get("filter[allowed_workspaces][name]"), c.Query.Get("filter[allowed_projects][name]")
	pools := lists.Filter(s.inOrg.Of(org), func(p *agentPool) bool {
		return c.Dialect.IgnoresFilters || kernel.ContainsFold(p.name, c.Query.Get("q")) &&
			(workspaceName == "" || slices.ContainsFunc(s.OrgWorkspaces.Of(org), func(w *core.Workspace) bool {
				return w.Name == workspaceName && p.Admits(w, w.Project)
			})) &&
			(projectName == "" || slices.ContainsFunc(s.OrgProjects.Of(org), func(o *core.Project) bool {
				return o.Name == projectName && p.AdmitsProject(o)
			}))
	})
	core.SortAsAsked(c, pools, poolOrders)
	return kernel.Paged(c, pools, s.renderAgentPool)
}

func (s *agentPools) readAgentPool(c *kernel.Call, p *agentPool) (*jsonapi.Reply, error) {
	wanted, err := c.Includes("workspaces", "hyok_configurations")
	if err != nil {
		return nil, err
	}
	if wanted["workspaces"] {
		return jsonapi.One(s.renderAgentPool(p), lists.Map(s.ReadableWorkspaces(s.usersOf(p)), s.RenderWorkspace)...), nil
	}
	return jsonapi.One(s.renderAgentPool(p)), nil
}

func (s *agentPools) createAgentPool(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	p := &agentPool{
		Record: kernel.NewRecord("apool"), Owned: core.Owned{Org: org}, poolSettings: poolSettings{organizationScoped: true}, pools: s,
	}
	if err := s.changeAgentPool(c, p); err != nil {
		return nil, err
	}
	s.table.Add(p)
	return jsonapi.Created(s.renderAgentPool(p)), nil
}

func (s *agentPools) updateAgentPool(c *kernel.Call, p *agentPool) (*jsonapi.Reply, error) {
	if err := s.changeAgentPool(c, p); err != nil {
		return nil, err
	}
	return jsonapi.One(s.renderAgentPool(p)), nil
}

func (s *agentPools) changeAgentPool(c *kernel.Call, p *agentPool) error {
	data, err := kernel.DecodeOne[struct {
		Name               jsonapi.Field[string] `json:"name"`
		OrganizationScoped jsonapi.Field[bool]   `json:"organization-scoped"`
	}](c, "agent-pools")
	if err != nil {
		return err
	}
	if s.Dialect.PlainPoolScope {
		delete(data.Related, "allowed-projects")
		delete(data.Related, "excluded-workspaces")
	}
	next := p.poolSettings
	data.Attributes.Name.Update(&next.name)
	data.Attributes.OrganizationScoped.Update(&next.organizationScoped)
	err = jsonapi.FirstError(
		jsonapi.CheckName(next.name),
		jsonapi.CheckUnique(s.inOrg.Of(p.Org), p, next.name, func(o *agentPool) string { return o.name }),
		core.ReplaceLinked(&next.allowedWorkspaces, data.Related, "allowed-workspaces", "workspaces", p.Org, &s.Workspaces),
		core.ReplaceLinked(&next.excludedWorkspaces, data.Related, "excluded-workspaces", "workspaces", p.Org, &s.Workspaces),
		core.ReplaceLinked(&next.allowedProjects, data.Related, "allowed-projects", "projects", p.Org, &s.Projects),
	)
	if err != nil {
		return err
	}
	stranded := lists.First(s.usersOf(p), func(w *core.Workspace) bool { return p.Admits(w, w.Project) && !next.Admits(w, w.Project) })
	if stranded != nil && !s.Quirks.AllowNarrowingPoolInUse {
		return jsonapi.Invalid("allowed-workspaces",
			"Agent pool is still being used by workspace "+stranded.Name+", which would lose access to it")
	}
	p.poolSettings = next
	return nil
}

func (s *agentPools) checkUnused(p *agentPool) error {
	if users := s.usersOf(p); len(users) > 0 {
		return jsonapi.Unprocessable("Agent pool is still being used by workspace " + users[0].Name)
	}
	if p.Org.Execution.Pool == p ||
		slices.ContainsFunc(s.OrgProjects.Of(p.Org), func(o *core.Project) bool { return o.Execution.Pool == p }) {
		return jsonapi.Unprocessable("Agent pool is still the default of a project or of the organization")
	}
	return nil
}

func (s *agentPools) renderAgentPool(p *agentPool) jsonapi.Resource {
	path := "/agent-pools/" + p.ID
	return jsonapi.Resource{
		ID: p.ID, Type: "agent-pools", Links: jsonapi.SelfLink(path),
		Attributes: jsonapi.Encode(struct {
			Name               string            `json:"name"`
			CreatedAt          jsonapi.Timestamp `json:"created-at"`
			OrganizationScoped bool              `json:"organization-scoped"`
			AgentCount         int               `json:"agent-count"`
		}{p.name, p.CreatedAt, p.organizationScoped, 0}),
		Relationships: jsonapi.Relationships{
			"organization":          jsonapi.ToOne("organizations", p.Org.Name),
			"agents":                jsonapi.Related(path + "/agents"),
			"authentication-tokens": jsonapi.Related(path + "/authentication-tokens"),
			"workspaces":            jsonapi.ToMany("workspaces", s.ReadableWorkspaces(s.usersOf(p))),
			"allowed-workspaces":    jsonapi.ToMany("workspaces", s.ReadableWorkspaces(p.allowedWorkspaces)),
			"excluded-workspaces":   jsonapi.ToMany("workspaces", s.ReadableWorkspaces(p.excludedWorkspaces)),
			"allowed-projects":      jsonapi.ToMany("projects", p.allowedProjects),
		},
	}
}
