package sandbox

import (
	"net/mail"
	"slices"
	"strings"
)

// membership is active as soon as it is created, since nobody is there to accept an invitation.
type membership struct {
	record
	owned
	user *user
}

func (s *Server) addMembership(org *organization, u *user) *membership {
	m := &membership{record: newRecord("ou"), owned: owned{org}, user: u}
	s.memberships[m.id] = m
	org.memberships = append(org.memberships, m)
	return m
}

func (s *Server) membershipRoutes() {
	s.route("GET organizations/{org}/organization-memberships", with(s.findOrganization, listMemberships), absentFromOTF)
	s.route("POST organizations/{org}/organization-memberships", with(s.findOrganization, s.inviteMember))
	s.route("GET organization-memberships/{id}", with(byID(s.memberships), func(c *call, m *membership) (*reply, error) {
		included, err := includedWithMemberships(c, m)
		return one(renderMembership(m), included...), err
	}))
	s.route("DELETE organization-memberships/{id}", with(byID(s.memberships), s.deleteMembership))
}

func listMemberships(c *call, org *organization) (*reply, error) {
	emails, status := c.list("filter[email]"), c.query.Get("filter[status]")
	page, doc, err := paginate(c, filtered(org.memberships, func(m *membership) bool {
		return (len(emails) == 0 || slices.Contains(emails, m.user.email)) && (status == "" || status == "active") &&
			(containsFold(m.user.email, c.query.Get("q")) || containsFold(m.user.name, c.query.Get("q")))
	}))
	if err != nil {
		return nil, err
	}
	doc.Data = mapped(page, renderMembership)
	doc.Included, err = includedWithMemberships(c, page...)
	return doc.reply(), err
}

func includedWithMemberships(c *call, memberships ...*membership) ([]resource, error) {
	wanted, err := c.includes("user", "teams")
	var included []resource
	for _, m := range memberships {
		if wanted["user"] {
			included = append(included, renderUser(m.user))
		}
		if wanted["teams"] {
			included = append(included, mapped(m.teams(), renderTeam)...)
		}
	}
	return included, err
}

func checkEmail(attribute, email string) error {
	if address, err := mail.ParseAddress(email); err != nil || address.Address != email {
		return invalid(attribute, sentenceName(attribute)+" is invalid")
	}
	return nil
}

func (s *Server) inviteMember(c *call, org *organization) (*reply, error) {
	data, err := decodeOne[struct {
		Email string `json:"email"`
	}](c, "organization-memberships")
	email := data.Attributes.Email
	var teams []*team
	if err = firstError(err, checkEmail("email", email), replaceLinked(&teams, data.Related, "teams", "teams", org, s.teams)); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(org.memberships, func(m *membership) bool { return strings.EqualFold(m.user.email, email) }) {
		return nil, taken("email")
	}
	name, _, _ := strings.Cut(email, "@")
	m := s.addMembership(org, s.addUser(name, email))
	for _, t := range teams {
		t.members = append(t.members, m)
	}
	return created(renderMembership(m), renderUser(m.user)), nil
}

func (s *Server) deleteMembership(_ *call, m *membership) (*reply, error) {
	if m.user == s.owner {
		return nil, unprocessable("You cannot remove yourself from an organization that you own")
	}
	for _, t := range m.org.teams {
		t.members = without(t.members, m)
	}
	for _, n := range s.notifications {
		n.users = without(n.users, m.user)
	}
	delete(s.memberships, m.id)
	m.org.memberships = without(m.org.memberships, m)
	return noContent(), nil
}

func renderMembership(m *membership) resource {
	return resource{
		ID: m.id, Type: "organization-memberships", Attributes: encode(map[string]string{"status": "active", "email": m.user.email}),
		Relationships: relationships{
			"organization": toOne("organizations", m.org.name), "user": toOne("users", m.user.id), "teams": toMany("teams", m.teams()),
		},
	}
}
