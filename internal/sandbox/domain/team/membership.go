package team

import (
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// membership is active as soon as it is created, since nobody is there to accept an invitation.
type membership struct {
	kernel.Record
	core.Owned
	user *kernel.User
}

func (s *Teams) addMembership(org *core.Organization, u *kernel.User) *membership {
	m := &membership{Record: kernel.NewRecord("ou"), Owned: core.Owned{Org: org}, user: u}
	s.memberships.Add(m)
	return m
}

func (s *Teams) registerMemberships() {
	s.orgMemberships = kernel.Children(&s.Organizations, &s.memberships, (*membership).Organization)
	s.memberships.VetoDelete(s.keepOwner)

	s.Route("GET organizations/{org}/organization-memberships", rights.ManageMembership, kernel.With(s.FindOrganization, s.listMemberships))
	s.Route("POST organizations/{org}/organization-memberships", rights.ManageMembership, kernel.With(s.FindOrganization, s.inviteMember))
	s.Route("GET organization-memberships/{id}", rights.ManageMembership,
		kernel.With(kernel.ByID(&s.memberships), func(c *kernel.Call, m *membership) (*jsonapi.Reply, error) {
			included, err := s.includedWithMemberships(c, m)
			return jsonapi.One(s.renderMembership(m), included...), err
		}))
	s.Route("DELETE organization-memberships/{id}", rights.ManageMembership,
		kernel.With(kernel.ByID(&s.memberships), s.memberships.ServeDelete))
}

func (s *Teams) listMemberships(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	emails, status := c.QueryList("filter[email]"), c.Query.Get("filter[status]")
	page, doc, err := kernel.Paginate(c, lists.Filter(s.orgMemberships.Of(org), func(m *membership) bool {
		return (len(emails) == 0 || slices.Contains(emails, m.user.Email)) && (status == "" || status == "active") &&
			(kernel.ContainsFold(m.user.Email, c.Query.Get("q")) || kernel.ContainsFold(m.user.Name, c.Query.Get("q")))
	}))
	if err != nil {
		return nil, err
	}
	doc.Data = lists.Map(page, s.renderMembership)
	doc.Included, err = s.includedWithMemberships(c, page...)
	return doc.Reply(), err
}

func (s *Teams) includedWithMemberships(c *kernel.Call, memberships ...*membership) ([]jsonapi.Resource, error) {
	wanted, err := c.Includes("user", "teams")
	var included []jsonapi.Resource
	for _, m := range memberships {
		if wanted["user"] {
			included = append(included, core.RenderUser(m.user))
		}
		if wanted["teams"] {
			included = append(included, lists.Map(s.teamsOf(m), s.renderTeam)...)
		}
	}
	return included, err
}

func (s *Teams) inviteMember(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[struct {
		Email string `json:"email"`
	}](c, "organization-memberships")
	email := data.Attributes.Email
	var teams []*team
	if err = jsonapi.FirstError(err, jsonapi.CheckEmail("email", email),
		core.ReplaceLinked(&teams, data.Related, "teams", "teams", org, &s.teams)); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(s.orgMemberships.Of(org), func(m *membership) bool { return strings.EqualFold(m.user.Email, email) }) {
		return nil, jsonapi.Taken("email")
	}
	name, _, _ := strings.Cut(email, "@")
	m := s.addMembership(org, s.AddUser(name, email))
	for _, t := range teams {
		t.members = append(t.members, m)
	}
	return jsonapi.Created(s.renderMembership(m), core.RenderUser(m.user)), nil
}

func (s *Teams) keepOwner(m *membership) error {
	if m.user == s.Owner {
		return jsonapi.Unprocessable("You cannot remove yourself from an organization that you own")
	}
	return nil
}

// Member returns the organization's user with that ID, or nil.
func (s *Teams) Member(org *core.Organization, userID string) *kernel.User {
	if m := lists.First(s.orgMemberships.Of(org), func(m *membership) bool { return m.user.ID == userID }); m != nil {
		return m.user
	}
	return nil
}

// OnMemberLeft calls hook with the user of each membership that is deleted.
func (s *Teams) OnMemberLeft(hook func(*kernel.User)) {
	s.memberships.OnDelete(func(m *membership) { hook(m.user) })
}

func (s *Teams) renderMembership(m *membership) jsonapi.Resource {
	return jsonapi.Resource{
		ID: m.ID, Type: "organization-memberships",
		Attributes: jsonapi.Encode(map[string]string{"status": "active", "email": m.user.Email}),
		Relationships: jsonapi.Relationships{
			"organization": jsonapi.ToOne("organizations", m.Org.Name), "user": jsonapi.ToOne("users", m.user.ID),
			"teams": jsonapi.ToMany("teams", s.teamsOf(m)),
		},
	}
}
