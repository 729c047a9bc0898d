package api

import (
	"context"
	"net/url"
	"strings"
)

// Member is a user's membership of an organization.
type Member struct {
	ID     string `json:"-"`
	UserID string `json:"-"`
	Email  string `json:"email"`
	Status string `json:"status"`
}

// Members holds the calls for an organization's members.
type Members struct{ client *Client }

// Members returns those calls.
func (c *Client) Members() Members { return Members{c} }

// ByEmail finds a member by the whole of their address, in any letter case.
func (ns Members) ByEmail(ctx context.Context, organization, email string) (Member, error) {
	members := objects(ctx, ns.client, route("organizations", organization, "organization-memberships"), url.Values{"q": {email}}, func(data object[Member]) Member {
		member := data.Attributes
		member.ID, member.UserID = data.ID, data.Relationships["user"].one().ID
		return member
	})
	return first(where(members, func(m Member) bool { return strings.EqualFold(m.Email, email) }), noneNamed("member", email, "organization "+organization))
}
