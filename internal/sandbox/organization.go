package sandbox

import (
	"encoding/json"
	"strings"
)

type organization struct {
	record
	name                string
	execution           execution
	assessmentsEnforced bool
	costEstimation      bool

	defaultProject *project
	projects       []*project
	workspaces     []*workspace
	// workspacesByName is keyed by the lowercased name.
	workspacesByName map[string][]*workspace
	runs             []*run
	teams            []*team
	memberships      []*membership
	runTasks         []*runTask
	variableSets     []*variableSet
	agentPools       []*agentPool
	sshKeys          []*sshKey
	// flatTagIDs gives each flat tag name one ID throughout the organization.
	flatTagIDs map[string]string
}

// owned is embedded by whatever belongs to an organization.
type owned struct{ org *organization }

func (o owned) organization() *organization { return o.org }

type user struct {
	id, name, email string
	serviceAccount  bool
}

func (u user) key() string { return u.id }

// CreateOrganization adds an organization, unless one of that name exists.
func (s *Server) CreateOrganization(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.organizationNamed(name) != nil {
		return
	}
	org := &organization{
		record: newRecord("org"), name: name, execution: execution{mode: modeRemote},
		workspacesByName: map[string][]*workspace{}, flatTagIDs: map[string]string{},
	}
	org.defaultProject = &project{record: newRecord("prj"), owned: owned{org}, projectSettings: projectSettings{name: "Default Project"}}
	s.addProject(org.defaultProject)
	s.addOwners(org)
	s.organizations = append(s.organizations, org)
}

func (s *Server) addUser(name, email string) *user {
	u := &user{id: newID("user"), name: name, email: email}
	s.users[u.id] = u
	return u
}

func (s *Server) organizationNamed(name string) *organization {
	return first(s.organizations, func(o *organization) bool { return strings.EqualFold(o.name, name) })
}

func (s *Server) findOrganization(c *call) *organization {
	return s.organizationNamed(c.PathValue("org"))
}

func (s *Server) organizationRoutes() {
	s.route("GET account/details", func(c *call) (*reply, error) { return one(renderUser(c.caller.user)), nil }, anyToken)
	s.route("GET users/{id}", show(byID(s.users), renderUser))
	s.route("GET organizations", s.listOrganizations, anyToken)
	s.route("GET organizations/{org}", with(s.findOrganization, s.readOrganization))
	s.route("PATCH organizations/{org}", with(s.findOrganization, s.updateOrganization))
	s.route("GET organizations/{org}/entitlement-set", show(s.findOrganization, renderEntitlements), runReadable)
}

func (s *Server) listOrganizations(c *call) (*reply, error) {
	visible := filtered(s.organizations, func(o *organization) bool {
		return c.caller.kind != NoAccessToken && c.caller.kind != RunToken && c.matchesName(o.name)
	})
	return paged(c, visible, s.renderOrganization)
}

func (s *Server) readOrganization(c *call, org *organization) (*reply, error) {
	wanted, err := c.includes("default_project", "entitlement_set", "subscription")
	if err != nil {
		return nil, err
	}
	var included []resource
	if wanted["default_project"] && !s.quirks.OTF {
		included = append(included, s.renderProject(org.defaultProject))
	}
	if wanted["entitlement_set"] {
		included = append(included, renderEntitlements(org))
	}
	return one(s.renderOrganization(org), included...), nil
}

func (s *Server) updateOrganization(c *call, org *organization) (*reply, error) {
	data, err := decodeOne[struct {
		Mode                field[string] `json:"default-execution-mode"`
		PoolID              field[string] `json:"default-agent-pool-id"`
		AssessmentsEnforced field[bool]   `json:"assessments-enforced"`
		CostEstimation      field[bool]   `json:"cost-estimation-enabled"`
	}](c, "organizations")
	if err != nil {
		return nil, err
	}
	change := executionChange{mode: data.Attributes.Mode, poolID: data.Attributes.PoolID}
	if data.Related.has("default-agent-pool") {
		pool, err := data.Related.linked("default-agent-pool")
		if err != nil {
			return nil, err
		}
		change.poolID = field[string]{sent: true, value: pool.ID}
	}
	next, err := s.changeExecution(org, org.execution, change)
	if err != nil {
		return nil, err
	}
	org.execution = next
	data.Attributes.AssessmentsEnforced.update(&org.assessmentsEnforced)
	data.Attributes.CostEstimation.update(&org.costEstimation)
	return one(s.renderOrganization(org)), nil
}

var organizationPermissions = granted(`update destroy access-via-teams create-team create-workspace create-project manage-users
	update-ssh-keys update-agent-pools update-api-token traverse manage-tags manage-varsets read-varsets manage-run-tasks read-run-tasks`)

func (s *Server) renderOrganization(org *organization) resource {
	r := resource{ID: org.name, Type: "organizations", Links: selfLink("/organizations/" + org.name)}
	r.Attributes = encode(struct {
		Name                string          `json:"name"`
		ExternalID          string          `json:"external-id"`
		Email               string          `json:"email"`
		CreatedAt           timestamp       `json:"created-at"`
		AuthPolicy          string          `json:"collaborator-auth-policy"`
		Mode                string          `json:"default-execution-mode"`
		AssessmentsEnforced bool            `json:"assessments-enforced"`
		CostEstimation      bool            `json:"cost-estimation-enabled"`
		Permissions         json.RawMessage `json:"permissions"`
	}{org.name, org.id, s.owner.email, org.createdAt, "password", org.execution.mode, org.assessmentsEnforced, org.costEstimation, organizationPermissions})
	r.Relationships = relationships{
		"default-agent-pool": toOne("agent-pools", idOf(org.execution.pool)),
		"entitlement-set":    toOne("entitlement-sets", org.id),
	}
	if !s.quirks.OTF {
		r.Relationships["default-project"] = toOne("projects", org.defaultProject.id)
	}
	return r
}

func renderEntitlements(org *organization) resource {
	features := map[string]bool{}
	for name := range strings.FieldsSeq("agents operations run-tasks sentinel state-storage teams vcs-integrations cost-estimation") {
		features[name] = true
	}
	return resource{ID: org.id, Type: "entitlement-sets", Attributes: encode(features), Links: selfLink("/entitlement-sets/" + org.id)}
}

func renderUser(u *user) resource {
	return resource{ID: u.id, Type: "users", Links: selfLink("/users/" + u.id), Attributes: encode(struct {
		Username       string `json:"username"`
		Email          string `json:"email"`
		ServiceAccount bool   `json:"is-service-account"`
	}{u.name, u.email, u.serviceAccount})}
}
