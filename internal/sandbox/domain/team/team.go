package team

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const ownersTeam = "owners"

type team struct {
	kernel.Record
	core.Owned
	teamSettings
	members []*membership
	// isGroup marks an HCP group, which no list of teams has.
	isGroup bool
}

type teamSettings struct {
	name, visibility, ssoTeamID string
	memberTokens                bool
	access                      map[string]bool
}

var organizationAccessNames = strings.Fields(`manage-policies manage-policy-overrides delegate-policy-overrides manage-workspaces
	manage-vcs-settings manage-providers manage-modules manage-run-tasks manage-projects read-workspaces read-projects
	manage-membership manage-teams manage-organization-access access-secret-teams manage-agent-pools`)

func newTeam(org *core.Organization, allAccess bool) *team {
	t := &team{
		Record: kernel.NewRecord("team"), Owned: core.Owned{Org: org},
		teamSettings: teamSettings{visibility: "secret", memberTokens: true, access: map[string]bool{}},
	}
	for _, name := range organizationAccessNames {
		t.access[name] = allAccess
	}
	return t
}

// CreateGroup backs the method of sandbox.Server, where it is described.
func (s *Teams) CreateGroup(orgName string) string {
	s.Lock()
	defer s.Unlock()
	group := newTeam(s.OrganizationNamed(orgName), false)
	group.ID, group.isGroup = "iam.group:"+kernel.RandomText(20), true
	s.teams.Add(group)
	return group.ID
}

func (s *Teams) addOwners(org *core.Organization) {
	owners := newTeam(org, true)
	owners.name, owners.visibility, owners.members = ownersTeam, "organization", []*membership{s.addMembership(org, org.Founder)}
	s.teams.Add(owners)
}

func (s *Teams) registerTeams() {
	s.orgTeams = kernel.Children(&s.Organizations, &s.teams, func(t *team) *core.Organization {
		if t.isGroup {
			return nil
		}
		return t.Org
	})
	s.Organizations.OnAdd(s.addOwners)
	s.teams.VetoDelete(keepOwners)
	s.memberships.OnDelete(func(m *membership) {
		for _, t := range s.orgTeams.Of(m.Org) {
			t.members = lists.Without(t.members, m)
		}
	})

	find := kernel.ByID(&s.teams)
	route := func(pattern string, need rights.Set, h kernel.Handler) {
		s.Route(pattern, need, func(c *kernel.Call) (*jsonapi.Reply, error) {
			if c.Quirks.NoTeams {
				return nil, jsonapi.ErrNotFound
			}
			return h(c)
		})
	}
	route("GET organizations/{org}/teams", rights.Member,
		kernel.With(s.FindOrganization, func(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
			return kernel.PagedOrWhole(c, lists.Filter(s.orgTeams.Of(org), func(t *team) bool {
				return c.Dialect.IgnoresFilters || c.MatchesName(t.name)
			}), s.renderTeam)
		}))
	route("POST organizations/{org}/teams", rights.ManageTeams,
		kernel.With(s.FindOrganization, func(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
			t := newTeam(org, false)
			if err := s.changeTeam(c, t); err != nil {
				return nil, err
			}
			s.teams.Add(t)
			return jsonapi.One(s.renderTeam(t)), nil
		}))
	route("GET teams/{id}", rights.Member, kernel.Show(find, s.renderTeam))
	route("PATCH teams/{id}", rights.ManageTeams, kernel.With(find, func(c *kernel.Call, t *team) (*jsonapi.Reply, error) {
		err := s.changeTeam(c, t)
		return jsonapi.One(s.renderTeam(t)), err
	}))
	route("DELETE teams/{id}", rights.ManageTeams, kernel.With(find, s.teams.ServeDelete))
	for _, method := range []string{http.MethodPost, http.MethodDelete} {
		route(method+" teams/{id}/relationships/organization-memberships", rights.ManageMembership, kernel.With(find, s.editTeamMembers))
	}
}

func (s *Teams) changeTeam(c *kernel.Call, t *team) error {
	data, err := kernel.DecodeOne[struct {
		Name         jsonapi.Field[string] `json:"name"`
		Visibility   jsonapi.Field[string] `json:"visibility"`
		SSOTeamID    jsonapi.Field[string] `json:"sso-team-id"`
		MemberTokens jsonapi.Field[bool]   `json:"allow-member-token-management"`
		Access       map[string]bool       `json:"organization-access"`
	}](c, "teams")
	in, next := data.Attributes, t.teamSettings
	in.Name.Update(&next.name)
	in.Visibility.Update(&next.visibility)
	in.SSOTeamID.UpdateOrClear(&next.ssoTeamID)
	in.MemberTokens.Update(&next.memberTokens)
	next.access = maps.Clone(next.access)
	for _, name := range organizationAccessNames {
		if value, ok := in.Access[name]; ok {
			next.access[name] = value
		}
	}
	err = jsonapi.FirstError(err, jsonapi.CheckName(next.name), jsonapi.CheckOneOf("visibility", next.visibility, "secret", "organization"),
		jsonapi.CheckUnique(s.orgTeams.Of(t.Org), t, next.name, func(o *team) string { return o.name }))
	switch {
	case err != nil:
		return err
	case t.name == ownersTeam && next.name != ownersTeam:
		return jsonapi.Invalid("name", "The owners team cannot be renamed")
	case next.access["manage-projects"] && !next.access["manage-workspaces"]:
		return jsonapi.Invalid("organization-access", "Managing projects requires manage-workspaces")
	case next.access["read-projects"] && !next.access["read-workspaces"]:
		return jsonapi.Invalid("organization-access", "Reading projects requires read-workspaces")
	}
	t.teamSettings = next
	return nil
}

func keepOwners(t *team) error {
	if t.name == ownersTeam {
		return jsonapi.Unprocessable("The owners team cannot be deleted")
	}
	return nil
}

func (s *Teams) editTeamMembers(c *kernel.Call, t *team) (*jsonapi.Reply, error) {
	members, err := core.EditMembers(c, t.members, "organization-memberships", t.Org, &s.memberships)
	if err != nil {
		return nil, err
	}
	if t.name == ownersTeam && len(members) == 0 {
		return nil, jsonapi.Unprocessable("The owners team cannot be empty")
	}
	t.members = members
	return jsonapi.NoContent(), nil
}

func (s *Teams) teamsOf(m *membership) []*team {
	return lists.Filter(s.orgTeams.Of(m.Org), func(t *team) bool { return slices.Contains(t.members, m) })
}

var teamPermissions = kernel.NewPermissions(map[string]rights.Set{
	"update-membership": rights.ManageMembership, "destroy": rights.ManageTeams, "update-api-token": rights.ManageTeams,
	"update-organization-access": rights.ManageOrganizationAccess, "update-visibility": rights.ManageTeams,
})

func (s *Teams) renderTeam(t *team) jsonapi.Resource {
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
		}{t.name, t.visibility, jsonapi.Nullable(t.ssoTeamID), t.memberTokens, len(t.members), t.access,
			s.RenderPermissions(teamPermissions, t)}),
		Relationships: jsonapi.Relationships{
			"organization":             jsonapi.ToOne("organizations", t.Org.Name),
			"users":                    jsonapi.ToMany("users", lists.Map(t.members, func(m *membership) *kernel.User { return m.user })),
			"organization-memberships": jsonapi.ToMany("organization-memberships", t.members),
		},
	}
}
