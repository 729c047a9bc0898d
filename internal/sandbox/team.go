package sandbox

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
)

const ownersTeam = "owners"

type team struct {
	record
	owned
	teamSettings
	members []*membership
}

type teamSettings struct {
	name, visibility, ssoTeamID string
	memberTokens                bool
	access                      map[string]bool
}

var organizationAccessNames = strings.Fields(`manage-policies manage-policy-overrides delegate-policy-overrides manage-workspaces
	manage-vcs-settings manage-providers manage-modules manage-run-tasks manage-projects read-workspaces read-projects
	manage-membership manage-teams manage-organization-access access-secret-teams manage-agent-pools`)

func newTeam(org *organization, allAccess bool) *team {
	t := &team{record: newRecord("team"), owned: owned{org}, teamSettings: teamSettings{visibility: "secret", memberTokens: true, access: map[string]bool{}}}
	for _, name := range organizationAccessNames {
		t.access[name] = allAccess
	}
	return t
}

func (s *Server) addTeam(t *team) {
	s.teams[t.id] = t
	t.org.teams = append(t.org.teams, t)
}

// CreateGroup adds an HCP group, which takes the place of a team in HCP Europe, and returns its ID.
func (s *Server) CreateGroup() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	group := newTeam(s.organizationNamed(Organization), false)
	group.id = "iam.group:" + randomText(20)
	s.teams[group.id] = group
	return group.id
}

func (s *Server) addOwners(org *organization) {
	owners := newTeam(org, true)
	owners.name, owners.visibility, owners.members = ownersTeam, "organization", []*membership{s.addMembership(org, s.owner)}
	s.addTeam(owners)
}

func (s *Server) teamRoutes() {
	find := byID(s.teams)
	route := func(pattern string, h handler) {
		s.route(pattern, func(c *call) (*reply, error) {
			if c.quirks.NoTeams {
				return nil, errNotFound
			}
			return h(c)
		})
	}
	route("GET organizations/{org}/teams", with(s.findOrganization, func(c *call, org *organization) (*reply, error) {
		return pagedExceptOnOTF(c, filtered(org.teams, func(t *team) bool { return c.quirks.OTF || c.matchesName(t.name) }), renderTeam)
	}))
	route("POST organizations/{org}/teams", with(s.findOrganization, func(c *call, org *organization) (*reply, error) {
		t := newTeam(org, false)
		if err := changeTeam(c, t); err != nil {
			return nil, err
		}
		s.addTeam(t)
		return one(renderTeam(t)), nil
	}))
	route("GET teams/{id}", show(find, renderTeam))
	route("PATCH teams/{id}", with(find, func(c *call, t *team) (*reply, error) {
		err := changeTeam(c, t)
		return one(renderTeam(t)), err
	}))
	route("DELETE teams/{id}", with(find, s.deleteTeam))
	for _, method := range []string{http.MethodPost, http.MethodDelete} {
		route(method+" teams/{id}/relationships/organization-memberships", with(find, s.editTeamMembers))
	}
}

func changeTeam(c *call, t *team) error {
	data, err := decodeOne[struct {
		Name         field[string]   `json:"name"`
		Visibility   field[string]   `json:"visibility"`
		SSOTeamID    field[string]   `json:"sso-team-id"`
		MemberTokens field[bool]     `json:"allow-member-token-management"`
		Access       map[string]bool `json:"organization-access"`
	}](c, "teams")
	in, next := data.Attributes, t.teamSettings
	in.Name.update(&next.name)
	in.Visibility.update(&next.visibility)
	in.SSOTeamID.updateOrClear(&next.ssoTeamID)
	in.MemberTokens.update(&next.memberTokens)
	next.access = maps.Clone(next.access)
	for _, name := range organizationAccessNames {
		if value, ok := in.Access[name]; ok {
			next.access[name] = value
		}
	}
	err = firstError(err, checkName(next.name), checkOneOf("visibility", next.visibility, "secret", "organization"),
		checkUnique(t.org.teams, t, next.name, func(o *team) string { return o.name }))
	switch {
	case err != nil:
		return err
	case t.name == ownersTeam && next.name != ownersTeam:
		return invalid("name", "The owners team cannot be renamed")
	case next.access["manage-projects"] && !next.access["manage-workspaces"]:
		return invalid("organization-access", "Managing projects requires manage-workspaces")
	case next.access["read-projects"] && !next.access["read-workspaces"]:
		return invalid("organization-access", "Reading projects requires read-workspaces")
	}
	t.teamSettings = next
	return nil
}

func (s *Server) deleteTeam(_ *call, t *team) (*reply, error) {
	if t.name == ownersTeam {
		return nil, unprocessable("The owners team cannot be deleted")
	}
	for _, g := range s.grants {
		if g.team == t {
			s.removeGrant(g)
		}
	}
	delete(s.teams, t.id)
	t.org.teams = without(t.org.teams, t)
	return noContent(), nil
}

func (s *Server) editTeamMembers(c *call, t *team) (*reply, error) {
	members, err := editMembers(c, t.members, "organization-memberships", t.org, s.memberships)
	if err != nil {
		return nil, err
	}
	if t.name == ownersTeam && len(members) == 0 {
		return nil, unprocessable("The owners team cannot be empty")
	}
	t.members = members
	return noContent(), nil
}

func (m *membership) teams() []*team {
	return filtered(m.org.teams, func(t *team) bool { return slices.Contains(t.members, m) })
}

var teamPermissions = granted("update-membership destroy update-organization-access update-api-token update-visibility")

func renderTeam(t *team) resource {
	return resource{
		ID: t.id, Type: "teams", Links: selfLink("/teams/" + t.id),
		Attributes: encode(struct {
			Name         string          `json:"name"`
			Visibility   string          `json:"visibility"`
			SSOTeamID    *string         `json:"sso-team-id"`
			MemberTokens bool            `json:"allow-member-token-management"`
			UserCount    int             `json:"users-count"`
			Access       map[string]bool `json:"organization-access"`
			Permissions  json.RawMessage `json:"permissions"`
		}{t.name, t.visibility, nullable(t.ssoTeamID), t.memberTokens, len(t.members), t.access, teamPermissions}),
		Relationships: relationships{
			"organization":             toOne("organizations", t.org.name),
			"users":                    toMany("users", mapped(t.members, func(m *membership) *user { return m.user })),
			"organization-memberships": toMany("organization-memberships", t.members),
		},
	}
}
