package api

import (
	"context"
	"strings"

	tfe "github.com/hashicorp/go-tfe"
)

// Member is a user's membership of an organization.
type Member struct{ ID, UserID, Email, Status string }

func newMember(reply *tfe.OrganizationMembership) Member {
	member := Member{ID: reply.ID, Email: reply.Email, Status: string(reply.Status)}
	if reply.User != nil {
		member.UserID = reply.User.ID
	}
	return member
}

// Members holds the calls for an organization's members.
type Members struct{ client *Client }

// Members returns those calls.
func (c *Client) Members() Members { return Members{c} }

// ByEmail finds a member by the whole of their address, in any letter case.
func (ns Members) ByEmail(ctx context.Context, organization, email string) (Member, error) {
	members := typedPages(
		func(ctx context.Context, page tfe.ListOptions) (*tfe.OrganizationMembershipList, error) {
			options := &tfe.OrganizationMembershipListOptions{ListOptions: page, Query: email}
			return ns.client.tfe.OrganizationMemberships.List(ctx, organization, options)
		},
		func(list *tfe.OrganizationMembershipList) ([]*tfe.OrganizationMembership, *tfe.Pagination) {
			return list.Items, list.Pagination
		},
		newMember)
	hasAddress := func(m Member) bool { return strings.EqualFold(m.Email, email) }
	return first(where(members.all(ctx), hasAddress), noneNamed("member", email, "organization "+organization))
}
