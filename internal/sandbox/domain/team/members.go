package team

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

func (t *Team) add(m *membership) {
	if !slices.Contains(m.teams, t) {
		t.members, m.teams = append(t.members, m), append(m.teams, t)
	}
}

func (t *Team) remove(m *membership) {
	t.members, m.teams = lists.Without(t.members, m), lists.Without(m.teams, t)
}

// checkOwnersRemain refuses to leave the owners team with nobody who can sign in.
func (t *Team) checkOwnersRemain(leaving ...*membership) error {
	remains := func(m *membership) bool { return m.active && !m.user.ServiceAccount && !slices.Contains(leaving, m) }
	if t.isOwners() && !slices.ContainsFunc(t.members, remains) {
		return jsonapi.Unprocessable("The owners team cannot be empty")
	}
	return nil
}

func (s *Teams) registerMembers() {
	s.Table.OnDelete(func(t *Team) {
		for _, m := range t.members {
			m.teams = lists.Without(m.teams, t)
		}
	})
	s.memberships.OnDelete(func(m *membership) {
		for _, t := range m.teams {
			t.remove(m)
		}
	})

	for _, method := range []string{http.MethodPost, http.MethodDelete} {
		s.RouteOnTeam(method+" teams/{id}/relationships/users", rights.ManageMembership, s.editMembers("users", s.memberNamed))
		s.RouteOnTeam(method+" teams/{id}/relationships/organization-memberships", rights.ManageMembership,
			s.editMembers("organization-memberships", func(_ *core.Organization, id string) *membership { return s.memberships.Get(id) }))
	}
	s.RouteOnTeam("GET teams/{id}/relationships/organization-memberships", rights.Member, s.listMembers)
}

// memberNamed takes a user's name or ID, and finds only someone who has accepted their invitation.
func (s *Teams) memberNamed(org *core.Organization, nameOrID string) *membership {
	if m := s.membershipOf(org.ID, cmp.Or(jsonapi.IDOf(s.UserNamed(nameOrID)), nameOrID)); m != nil && m.active {
		return m
	}
	return nil
}

type memberFinder func(org *core.Organization, id string) *membership

// editMembers adds on POST and removes on DELETE. It passes over service accounts, which come and go with their tokens.
func (s *Teams) editMembers(kind string, find memberFinder) func(*kernel.Call, *Team) (*jsonapi.Reply, error) {
	return func(c *kernel.Call, t *Team) (*jsonapi.Reply, error) {
		items, err := kernel.DecodeMany[struct{}](c, kind)
		if err != nil {
			return nil, err
		}
		var named []*membership
		for _, item := range items {
			m := find(t.Org, item.ID)
			if m == nil || m.Org != t.Org {
				return nil, jsonapi.Unprocessable(item.ID + " is not a member of the organization")
			}
			if !m.user.ServiceAccount {
				named = append(named, m)
			}
		}
		edit, action := t.add, "add_member"
		if c.Method == http.MethodDelete {
			if err := t.checkOwnersRemain(named...); err != nil {
				return nil, err
			}
			edit, action = t.remove, "remove_member"
		}
		for _, m := range named {
			edit(m)
			s.Audit(t.Org, "team", t.ID, action)
		}
		return jsonapi.NoContent(), nil
	}
}

func (s *Teams) listMembers(c *kernel.Call, t *Team) (*jsonapi.Reply, error) {
	matches, serviceAccounts := membershipFilter(c), c.Query.Get("filter[is_service_account]")
	return kernel.Paged(c, lists.Filter(t.members, func(m *membership) bool {
		return matches(m) && (serviceAccounts == "" || serviceAccounts == strconv.FormatBool(m.user.ServiceAccount))
	}), func(m *membership) jsonapi.Resource { return s.renderMembership(c, m) })
}
