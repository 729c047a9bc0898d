package team

import (
	"encoding/json"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const (
	ownersTeam   = "owners"
	teamsFeature = "teams"

	secret  = "secret"
	visible = "organization"
)

// Team is a group of an organization's members.
type Team struct {
	kernel.Record
	core.Owned
	teamSettings
	// held is what the settings give, kept because every request asks.
	held    rights.Set
	members []*membership
	// account stands behind the team's tokens. It is a member for as long as there are any.
	account *serviceAccount
	// isGroup marks an HCP group, which no list of teams has.
	isGroup bool
}

func newTeam(org *core.Organization, allAccess bool) *Team {
	t := &Team{
		Record: kernel.NewRecord("team"), Owned: core.Owned{Org: org},
		teamSettings: teamSettings{visibility: secret, memberTokens: true, access: map[string]bool{}},
	}
	for _, name := range organizationAccessNames {
		t.access[name] = allAccess
	}
	return t
}

func (t *Team) isOwners() bool { return t.name == ownersTeam }

// inPlan reports whether the organization's plan has room for the team. Every plan has the owners.
func (t *Team) inPlan() bool { return t.isOwners() || t.Org.Entitled(teamsFeature) }

// CreateGroup backs the method of sandbox.Server, where it is described.
func (s *Teams) CreateGroup(orgName string) string {
	s.Lock()
	defer s.Unlock()
	group := newTeam(s.OrganizationNamed(orgName), false)
	group.ID, group.isGroup, group.visibility = "iam.group:"+kernel.RandomText(20), true, visible
	s.Table.Add(group)
	return group.ID
}

func (s *Teams) addOwners(org *core.Organization) {
	owners := newTeam(org, true)
	owners.name, owners.visibility, owners.held = ownersTeam, visible, rights.All
	s.Table.Add(owners)
	owners.add(s.addMembership(org, org.Founder, true))
}

func (s *Teams) registerTeams() {
	s.orgTeams = kernel.Children(&s.Organizations, &s.Table, (*Team).Organization)
	s.Organizations.OnAdd(s.addOwners)
	s.Table.VetoDelete(func(t *Team) error {
		if t.isOwners() {
			return jsonapi.Unprocessable("The owners team cannot be deleted")
		}
		return nil
	})

	s.route("GET organizations/{org}/teams", rights.Member, kernel.With(s.FindOrganization, s.listTeams))
	s.route("POST organizations/{org}/teams", rights.ManageTeams, kernel.With(s.FindOrganization, s.createTeam))
	s.RouteOnTeam("GET teams/{id}", rights.Member, func(c *kernel.Call, t *Team) (*jsonapi.Reply, error) {
		included, err := s.includedWithTeams(c, t)
		return jsonapi.One(s.renderTeam(t), included...), err
	})
	s.RouteOnTeam("PATCH teams/{id}", rights.ManageTeams, func(c *kernel.Call, t *Team) (*jsonapi.Reply, error) {
		err := s.changeTeam(c, t)
		return jsonapi.One(s.renderTeam(t)), err
	})
	s.RouteOnTeam("DELETE teams/{id}", rights.ManageTeams, s.Table.ServeDelete)
}

func (s *Teams) route(pattern string, need rights.Set, h kernel.Handler, traits ...kernel.Trait) {
	s.Route(pattern, need, func(c *kernel.Call) (*jsonapi.Reply, error) {
		if c.Quirks.NoTeams {
			return nil, jsonapi.ErrNotFound
		}
		return h(c)
	}, traits...)
}

// Demand refuses the call unless the team is in the organization's plan, and the caller sees it and holds any of the rights over it.
func (s *Teams) Demand(c *kernel.Call, wanted rights.Set, t *Team) error {
	if !t.inPlan() {
		return jsonapi.ErrNotFound
	}
	return s.demandOver(c, wanted, t)
}

// RouteOnTeam registers a route on the team that the path's {id} names, for the callers whom Demand lets through.
func (s *Teams) RouteOnTeam(pattern string, need rights.Set, h func(*kernel.Call, *Team) (*jsonapi.Reply, error), traits ...kernel.Trait) {
	s.route(pattern, need, kernel.With(kernel.ByID(&s.Table), func(c *kernel.Call, t *Team) (*jsonapi.Reply, error) {
		if err := s.Demand(c, need, t); err != nil {
			return nil, err
		}
		return h(c, t)
	}), traits...)
}

func (s *Teams) listTeams(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	teams := lists.Filter(s.orgTeams.Of(org), func(t *Team) bool {
		return !t.isGroup && t.inPlan() && (c.Dialect.IgnoresFilters || c.MatchesName(t.name)) && s.sees(c, t)
	})
	if c.Dialect.WholeLists {
		return jsonapi.Unpaged(teams, s.renderTeam), nil
	}
	page, doc, err := kernel.Paginate(c, teams)
	if err != nil {
		return nil, err
	}
	doc.Data = lists.Map(page, s.renderTeam)
	doc.Included, err = s.includedWithTeams(c, page...)
	return doc.Reply(), err
}

func (s *Teams) createTeam(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	t := newTeam(org, false)
	if err := jsonapi.FirstError(org.Require(teamsFeature), s.changeTeam(c, t)); err != nil {
		return nil, err
	}
	s.Table.Add(t)
	return jsonapi.One(s.renderTeam(t)), nil
}

func (s *Teams) includedWithTeams(c *kernel.Call, teams ...*Team) ([]jsonapi.Resource, error) {
	wanted, err := c.Includes("users", "organization_memberships")
	var included []jsonapi.Resource
	seen := map[*membership]bool{}
	for _, t := range teams {
		for _, m := range t.members {
			if wanted["users"] && m.active && !seen[m] {
				included = append(included, core.RenderMember(m.user))
			}
			if wanted["organization_memberships"] && !seen[m] {
				included = append(included, s.renderMembership(c, m))
			}
			seen[m] = true
		}
	}
	return included, err
}

var teamPermissions = kernel.NewPermissions(map[string]rights.Set{
	"update-membership": rights.ManageMembership, "destroy": rights.ManageTeams, "update-api-token": rights.ManageTeams,
	"update-organization-access": rights.ManageOrganizationAccess, "update-visibility": rights.ManageTeams,
})

// renderTeam counts as users only those who have accepted their invitations, but links every membership.
func (s *Teams) renderTeam(t *Team) jsonapi.Resource {
	active := lists.Filter(t.members, func(m *membership) bool { return m.active })
	users := lists.Map(active, func(m *membership) *kernel.User { return m.user })
	return jsonapi.Resource{
		ID: t.ID, Type: "teams", Links: jsonapi.SelfLink("/teams/" + t.ID),
		Attributes: jsonapi.Encode(struct {
			Name         string          `json:"name"`
			Visibility   string          `json:"visibility"`
			SSOTeamID    *string         `json:"sso-team-id"`
			MemberTokens bool            `json:"allow-member-token-management"`
			UserCount    int             `json:"users-count"`
			Access       map[string]bool `json:"organization-access"`
			Permissions  json.RawMessage `json:"permissions"`
		}{t.name, t.visibility, jsonapi.Nullable(t.ssoTeamID), t.memberTokens, len(users), t.access,
			teamPermissions.Render(rightsOver(t, s.ViewerRights(t)))}),
		Relationships: jsonapi.Relationships{
			"organization":             jsonapi.ToOne("organizations", t.Org.Name),
			"users":                    jsonapi.ToMany("users", users),
			"organization-memberships": jsonapi.ToMany("organization-memberships", t.members),
		},
	}
}
