package core

import (
	"encoding/json"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// Organization owns every other object, apart from users.
type Organization struct {
	kernel.Record
	Name                string
	Execution           execution
	AssessmentsEnforced bool
	costEstimation      bool

	defaultProject *Project

	// flatTagIDs gives each flat tag name one ID throughout the organization.
	flatTagIDs map[string]string
}

// CreateOrganization backs the method of sandbox.Server, where it is described.
func (s *Service) CreateOrganization(name string) {
	s.Lock()
	defer s.Unlock()
	if s.OrganizationNamed(name) != nil {
		return
	}
	org := &Organization{
		Record: kernel.NewRecord("org"), Name: name, Execution: execution{Mode: modeRemote},
		flatTagIDs: map[string]string{},
	}
	org.defaultProject = &Project{
		Record: kernel.NewRecord("prj"), Owned: Owned{Org: org}, projectSettings: projectSettings{Name: "Default Project"},
	}
	s.Projects.Add(org.defaultProject)
	s.Organizations.Add(org)
}

// AddUser stores a user who belongs to no organization yet.
func (s *Service) AddUser(name, email string) *kernel.User {
	u := &kernel.User{ID: kernel.NewID("user"), Name: name, Email: email}
	s.users.Add(u)
	return u
}

// OrganizationNamed ignores letter case, and returns nil for an unknown name.
func (s *Service) OrganizationNamed(name string) *Organization {
	return lists.First(s.Organizations.All(), func(o *Organization) bool { return strings.EqualFold(o.Name, name) })
}

// FindOrganization finds the organization that the path's {org} names.
func (s *Service) FindOrganization(c *kernel.Call) *Organization {
	return s.OrganizationNamed(c.PathValue("org"))
}

func (s *Service) registerOrganizations() {
	s.users.Add(s.Owner)

	s.Route("GET account/details", rights.AnyToken, func(c *kernel.Call) (*jsonapi.Reply, error) {
		return jsonapi.One(RenderUser(c.Caller.User)), nil
	}, kernel.RunReadable)
	s.Route("GET users/{id}", rights.AnyToken, kernel.Show(kernel.ByID(&s.users), RenderUser))
	s.Route("GET organizations", rights.AnyToken, s.listOrganizations, kernel.RunReadable)
	s.Route("GET organizations/{org}", rights.Member, kernel.With(s.FindOrganization, s.readOrganization))
	s.Route("PATCH organizations/{org}", rights.Own, kernel.With(s.FindOrganization, s.updateOrganization))
	s.Route("GET organizations/{org}/entitlement-set", rights.Member, kernel.Show(s.FindOrganization, renderEntitlements), kernel.RunReadable)
}

func (s *Service) listOrganizations(c *kernel.Call) (*jsonapi.Reply, error) {
	visible := lists.Filter(s.Organizations.All(), func(o *Organization) bool {
		return c.May(rights.Member, o) && c.Caller.Kind != kernel.ByRun && c.MatchesName(o.Name)
	})
	return kernel.Paged(c, visible, s.renderOrganization)
}

func (s *Service) readOrganization(c *kernel.Call, org *Organization) (*jsonapi.Reply, error) {
	wanted, err := c.Includes("default_project", "entitlement_set", "subscription")
	if err != nil {
		return nil, err
	}
	var included []jsonapi.Resource
	if wanted["default_project"] && !s.Dialect.NoProjects {
		included = append(included, s.RenderProject(org.defaultProject))
	}
	if wanted["entitlement_set"] {
		included = append(included, renderEntitlements(org))
	}
	return jsonapi.One(s.renderOrganization(org), included...), nil
}

func (s *Service) updateOrganization(c *kernel.Call, org *Organization) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[struct {
		Mode                jsonapi.Field[string] `json:"default-execution-mode"`
		PoolID              jsonapi.Field[string] `json:"default-agent-pool-id"`
		AssessmentsEnforced jsonapi.Field[bool]   `json:"assessments-enforced"`
		CostEstimation      jsonapi.Field[bool]   `json:"cost-estimation-enabled"`
	}](c, "organizations")
	if err != nil {
		return nil, err
	}
	change := executionChange{mode: data.Attributes.Mode, poolID: data.Attributes.PoolID}
	if data.Related.Has("default-agent-pool") {
		pool, err := data.Related.Linked("default-agent-pool")
		if err != nil {
			return nil, err
		}
		change.poolID = jsonapi.Field[string]{Sent: true, Value: pool.ID}
	}
	next, err := s.changeExecution(org, org.Execution, change)
	if err != nil {
		return nil, err
	}
	org.Execution = next
	data.Attributes.AssessmentsEnforced.Update(&org.AssessmentsEnforced)
	data.Attributes.CostEstimation.Update(&org.costEstimation)
	return jsonapi.One(s.renderOrganization(org)), nil
}

var organizationPermissions = kernel.NewPermissions(map[string]rights.Set{
	"update": rights.Own, "destroy": rights.Own, "access-via-teams": rights.Member, "traverse": rights.Member,
	"create-team": rights.ManageTeams, "manage-users": rights.ManageMembership, "update-api-token": rights.Own,
	"create-workspace": rights.ManageWorkspaces, "create-project": rights.ManageProjects, "manage-tags": rights.Own,
	"update-ssh-keys": rights.ManageVCS, "update-agent-pools": rights.ManageAgentPools,
	"manage-varsets": rights.ManageVariableSets, "read-varsets": rights.ReadVariableSets,
	"manage-run-tasks": rights.ManageRunTasks, "read-run-tasks": rights.ManageRunTasks,
})

func (s *Service) renderOrganization(org *Organization) jsonapi.Resource {
	r := jsonapi.Resource{ID: org.Name, Type: "organizations", Links: jsonapi.SelfLink("/organizations/" + org.Name)}
	r.Attributes = jsonapi.Encode(struct {
		Name                string            `json:"name"`
		ExternalID          string            `json:"external-id"`
		Email               string            `json:"email"`
		CreatedAt           jsonapi.Timestamp `json:"created-at"`
		AuthPolicy          string            `json:"collaborator-auth-policy"`
		Mode                string            `json:"default-execution-mode"`
		AssessmentsEnforced bool              `json:"assessments-enforced"`
		CostEstimation      bool              `json:"cost-estimation-enabled"`
		Permissions         json.RawMessage   `json:"permissions"`
	}{
		org.Name, org.ID, s.Owner.Email, org.CreatedAt, "password", org.Execution.Mode,
		org.AssessmentsEnforced, org.costEstimation, s.RenderPermissions(organizationPermissions, org),
	})
	r.Relationships = jsonapi.Relationships{
		"default-agent-pool": jsonapi.ToOne("agent-pools", org.Execution.poolID()),
		"entitlement-set":    jsonapi.ToOne("entitlement-sets", org.ID),
	}
	if !s.Dialect.NoProjects {
		r.Relationships["default-project"] = jsonapi.ToOne("projects", org.defaultProject.ID)
	}
	s.Organizations.Link(org, r.Relationships)
	return r
}

func renderEntitlements(org *Organization) jsonapi.Resource {
	features := map[string]bool{}
	for name := range strings.FieldsSeq("agents operations run-tasks sentinel state-storage teams vcs-integrations cost-estimation") {
		features[name] = true
	}
	return jsonapi.Resource{
		ID: org.ID, Type: "entitlement-sets", Attributes: jsonapi.Encode(features), Links: jsonapi.SelfLink("/entitlement-sets/" + org.ID),
	}
}

// RenderUser renders a user.
func RenderUser(u *kernel.User) jsonapi.Resource {
	return jsonapi.Resource{ID: u.ID, Type: "users", Links: jsonapi.SelfLink("/users/" + u.ID), Attributes: jsonapi.Encode(struct {
		Username       string `json:"username"`
		Email          string `json:"email"`
		ServiceAccount bool   `json:"is-service-account"`
	}{u.Name, u.Email, u.ServiceAccount})}
}
