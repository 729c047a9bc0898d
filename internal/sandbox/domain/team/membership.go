package team

import (
	"net/http"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// membership gives no right until its invitation is accepted.
type membership struct {
	kernel.Record
	core.Owned
	user   *kernel.User
	active bool
	teams  []*Team
}

func (m *membership) status() string {
	if m.active {
		return "active"
	}
	return "invited"
}

func (s *Teams) addMembership(org *core.Organization, u *kernel.User, active bool) *membership {
	m := &membership{Record: kernel.NewRecord("ou"), Owned: core.Owned{Org: org}, user: u, active: active}
	s.memberships.Add(m)
	return m
}

func (s *Teams) membershipOf(organizationID, userID string) *membership {
	return lists.First(s.userMemberships.Of(userID), func(m *membership) bool { return m.Org.ID == organizationID })
}

// Member returns the organization's user with that ID, who may only have been invited, or nil.
func (s *Teams) Member(org *core.Organization, userID string) *kernel.User {
	if m := s.membershipOf(org.ID, userID); m != nil {
		return m.user
	}
	return nil
}

// OnMemberLeft calls hook for each membership that is deleted.
func (s *Teams) OnMemberLeft(hook func(*core.Organization, *kernel.User)) {
	s.memberships.OnDelete(func(m *membership) { hook(m.Org, m.user) })
}

func (s *Teams) registerMemberships() {
	s.orgMemberships = kernel.Children(&s.Organizations, &s.memberships, (*membership).Organization)
	s.userMemberships = kernel.IndexBy(&s.memberships, func(m *membership) string { return m.user.ID })

	s.Route("GET organizations/{org}/organization-memberships", rights.ManageMembership,
		kernel.With(s.FindOrganization, func(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
			return s.listMemberships(c, s.orgMemberships.Of(org))
		}))
	s.Route("POST organizations/{org}/organization-memberships", rights.ManageMembership, kernel.With(s.FindOrganization, s.inviteMember))
	s.Route("GET organization-memberships", rights.AnyToken, func(c *kernel.Call) (*jsonapi.Reply, error) {
		return s.listMemberships(c, s.userMemberships.Of(c.Caller.User.ID))
	}, kernel.UserOnly)
	s.routeOnMembership("GET organization-memberships/{id}", func(c *kernel.Call, m *membership) (*jsonapi.Reply, error) {
		included, err := s.includedWithMemberships(c, m)
		return jsonapi.One(s.renderMembership(c, m), included...), err
	})
	s.routeOnMembership("DELETE organization-memberships/{id}", s.removeMember)
}

// routeOnMembership registers a route for the member, and for those who manage members.
func (s *Teams) routeOnMembership(pattern string, h func(*kernel.Call, *membership) (*jsonapi.Reply, error)) {
	s.Route(pattern, rights.AnyToken, kernel.With(kernel.ByID(&s.memberships), func(c *kernel.Call, m *membership) (*jsonapi.Reply, error) {
		if m.user != c.Caller.User {
			if err := c.Demand(rights.ManageMembership, m); err != nil {
				return nil, err
			}
		}
		return h(c, m)
	}))
}

func membershipFilter(c *kernel.Call) func(*membership) bool {
	emails, status, q := c.QueryList("filter[email]"), c.Query.Get("filter[status]"), c.Query.Get("q")
	return func(m *membership) bool {
		return (len(emails) == 0 || slices.ContainsFunc(emails, func(email string) bool { return strings.EqualFold(email, m.user.Email) })) &&
			(status == "" || status == m.status()) && (q == "" || kernel.ContainsFold(m.user.Email, q) || kernel.ContainsFold(m.user.Name, q))
	}
}

func (s *Teams) listMemberships(c *kernel.Call, all []*membership) (*jsonapi.Reply, error) {
	matches := membershipFilter(c)
	page, doc, err := kernel.Paginate(c, lists.Filter(all, func(m *membership) bool { return !m.user.ServiceAccount && matches(m) }))
	if err != nil {
		return nil, err
	}
	doc.Data = lists.Map(page, func(m *membership) jsonapi.Resource { return s.renderMembership(c, m) })
	doc.Included, err = s.includedWithMemberships(c, page...)
	return doc.Reply(), err
}

func (s *Teams) includedWithMemberships(c *kernel.Call, memberships ...*membership) ([]jsonapi.Resource, error) {
	wanted, err := c.Includes("user", "teams")
	var included []jsonapi.Resource
	seen := map[*Team]bool{}
	for _, m := range memberships {
		if wanted["user"] {
			included = append(included, core.RenderMember(m.user))
		}
		for _, t := range m.teams {
			if wanted["teams"] && !seen[t] && c.May(rights.Member, t) && s.sees(c, t) {
				included = append(included, s.renderTeam(t))
			}
			seen[t] = true
		}
	}
	return included, err
}

func (s *Teams) removeMember(c *kernel.Call, m *membership) (*jsonapi.Reply, error) {
	self := m.user == c.Caller.User
	switch {
	case m.user.ServiceAccount:
		return nil, jsonapi.Unprocessable("A service account is removed with its team's last token")
	case self && m.active && slices.ContainsFunc(m.teams, (*Team).isOwners):
		return nil, jsonapi.StatusProblem(http.StatusForbidden, "You cannot remove yourself from an organization that you own")
	}
	for _, t := range m.teams {
		if self {
			break
		}
		if err := jsonapi.FirstError(s.demandOver(c, rights.ManageMembership, t), t.checkOwnersRemain(m)); err != nil {
			return nil, err
		}
	}
	s.Audit(m.Org, "organization_user", m.ID, "destroy")
	return s.memberships.ServeDelete(c, m)
}

func (s *Teams) renderMembership(c *kernel.Call, m *membership) jsonapi.Resource {
	return jsonapi.Resource{
		ID: m.ID, Type: "organization-memberships",
		Attributes: jsonapi.Encode(map[string]string{"status": m.status(), "email": m.user.Email}),
		Relationships: jsonapi.Relationships{
			"organization": jsonapi.ToOne("organizations", m.Org.Name), "user": jsonapi.ToOne("users", m.user.ID),
			"teams": jsonapi.ToMany("teams", lists.Filter(m.teams, func(t *Team) bool { return s.sees(c, t) })),
		},
	}
}
