package team

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

func (s *Teams) inviteMember(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[struct {
		Email string `json:"email"`
	}](c, "organization-memberships")
	var teams []*Team
	if err = jsonapi.FirstError(err, core.ReplaceLinked(&teams, data.Related, "teams", "teams", org, &s.Table)); err != nil {
		return nil, err
	}
	for _, t := range teams {
		if err := s.Demand(c, rights.ManageMembership, t); err != nil {
			return nil, err
		}
	}
	m, err := s.invite(org, data.Attributes.Email)
	if err != nil {
		return nil, err
	}
	for _, t := range teams {
		t.add(m)
	}
	s.Audit(org, "organization_user", m.ID, "create")
	if s.acceptsInvitations {
		err = s.accept(m, "")
	}
	return jsonapi.Created(s.renderMembership(c, m), core.RenderMember(m.user)), err
}

// invite reuses the account that has the address, if there is one.
func (s *Teams) invite(org *core.Organization, email string) (*membership, error) {
	if err := jsonapi.CheckEmail("email", email); err != nil {
		return nil, err
	}
	u := s.UserWithEmail(email)
	if u == nil {
		u = s.AddUser("", email)
	}
	if s.membershipOf(org.ID, u.ID) != nil {
		return nil, jsonapi.Taken("email")
	}
	return s.addMembership(org, u, false), nil
}

// accept names the user, unless name is empty and they already have one.
func (s *Teams) accept(m *membership, name string) error {
	if name = cmp.Or(name, m.user.Name); name == "" {
		name = s.freeName(m.user.Email)
	}
	if err := s.RenameUser(m.user, name); err != nil {
		return err
	}
	m.active = true
	return nil
}

var notInNames = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// freeName derives a user name that nobody has from an address.
func (s *Teams) freeName(email string) string {
	local, _, _ := strings.Cut(email, "@")
	stem := notInNames.ReplaceAllString(local, "-")
	name := stem
	for n := 2; s.UserNamed(name) != nil; n++ {
		name = stem + "-" + strconv.Itoa(n)
	}
	return name
}

// AcceptInvitation backs the method of sandbox.Server, where it is described.
func (s *Teams) AcceptInvitation(membershipID, username string) error {
	s.Lock()
	defer s.Unlock()
	m := s.memberships.Get(membershipID)
	if m == nil {
		return errors.New("there is no membership " + membershipID)
	}
	return s.accept(m, username)
}

// AcceptAllInvitations backs the method of sandbox.Server, where it is described.
func (s *Teams) AcceptAllInvitations(accept bool) {
	s.Lock()
	defer s.Unlock()
	s.acceptsInvitations = accept
}

// AddMember backs the method of sandbox.Server, where it is described.
func (s *Teams) AddMember(orgName, username, email string) (membershipID string, err error) {
	s.Lock()
	defer s.Unlock()
	org := s.OrganizationNamed(orgName)
	if org == nil {
		return "", errors.New("there is no organization " + orgName)
	}
	m, err := s.invite(org, email)
	if err != nil {
		return "", err
	}
	if err := s.accept(m, username); err != nil {
		s.memberships.Remove(m)
		return "", err
	}
	return m.ID, nil
}

// MemberToken backs the method of sandbox.Server, where it is described.
func (s *Teams) MemberToken(membershipID string) (string, error) {
	s.Lock()
	defer s.Unlock()
	m := s.memberships.Get(membershipID)
	if m == nil || m.user.Name == "" || m.user.ServiceAccount {
		return "", errors.New("no person with an account has the membership " + membershipID)
	}
	return s.IssueToken(s.PersonCaller(m.user)), nil
}
