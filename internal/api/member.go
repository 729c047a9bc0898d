package api

import (
	"cmp"
	"context"
	"iter"
	"strings"
	"time"

	tfe "github.com/hashicorp/go-tfe"
)

// Member is a user's membership of an organization.
type Member struct {
	ID, Organization, UserID, Email, Status string
	// Username is blank for someone who is invited and has no account yet.
	Username string
	// ServiceAccount marks the user behind a token or a VCS connection, whom only the server adds and removes.
	ServiceAccount bool
}

// IsActive reports whether the invitation has been accepted.
func (m Member) IsActive() bool { return m.Status == string(tfe.OrganizationMembershipActive) }

func newMember(reply *tfe.OrganizationMembership) Member {
	member := Member{ID: reply.ID, Email: reply.Email, Status: string(reply.Status)}
	if reply.Organization != nil {
		member.Organization = reply.Organization.Name
	}
	if user := reply.User; user != nil {
		member.UserID, member.Username, member.ServiceAccount = user.ID, user.Username, user.IsServiceAccount
		member.Email = cmp.Or(member.Email, user.Email) // The documentation shows only the user's.
	}
	return member
}

// Members holds the calls for an organization's members.
type Members struct{ client *Client }

// Members returns those calls.
func (c *Client) Members() Members { return Members{c} }

var memberIncludes = []tfe.OrgMembershipIncludeOpt{tfe.OrgMembershipUser}

// Get reads a membership afresh.
func (ns Members) Get(ctx context.Context, id string) (Member, error) {
	options := tfe.OrganizationMembershipReadOptions{Include: memberIncludes}
	reply, err := ns.client.tfe.OrganizationMemberships.ReadWithOptions(ctx, id, options)
	return typed(reply, err, newMember)
}

// search reads the members whose address or name holds text.
func (ns Members) search(organization, text string) pageReader[Member] {
	return typedPages(
		func(ctx context.Context, page tfe.ListOptions) (*tfe.OrganizationMembershipList, error) {
			options := &tfe.OrganizationMembershipListOptions{ListOptions: page, Include: memberIncludes, Query: text}
			return ns.client.tfe.OrganizationMemberships.List(ctx, organization, options)
		},
		func(list *tfe.OrganizationMembershipList) ([]*tfe.OrganizationMembership, *tfe.Pagination) {
			return list.Items, list.Pagination
		},
		newMember)
}

func membersIn(ns Members, organization string) collection[Member] {
	return collection[Member]{
		client: ns.client, kind: "organization-memberships", plural: "members", parent: InOrganization(organization), needsOwnPermission: true,
		get: ns.Get, remove: ns.client.tfe.OrganizationMemberships.Delete, page: ns.search(organization, ""),
		idOf: func(m Member) string { return m.ID },
	}
}

// List streams the members of an organization, invited ones included.
func (ns Members) List(ctx context.Context, organization string) iter.Seq2[Member, error] {
	return membersIn(ns, organization).list(ctx)
}

// Refresh reads a managed membership. organization may be blank. The error is a *GoneError if it has ended.
func (ns Members) Refresh(ctx context.Context, organization, id string) (Member, error) {
	return membersIn(ns, organization).refresh(ctx, id)
}

// ByID finds a membership, which need not be in that organization. Many lookups share the pages of its list.
func (ns Members) ByID(ctx context.Context, organization, id string) (Member, error) {
	if member, ok := ns.listed(ctx, membersIn(ns, organization), id); ok {
		return member, nil
	}
	return ns.Get(ctx, id)
}

// ByEmail finds a member by the whole of their address, in any letter case.
func (ns Members) ByEmail(ctx context.Context, organization, email string) (Member, error) {
	return ns.lookUp(ctx, organization, "address", email, emailOf)
}

// ByUsername finds a member by the whole of their user name, in any letter case.
func (ns Members) ByUsername(ctx context.Context, organization, name string) (Member, error) {
	return ns.lookUp(ctx, organization, "name", name, func(m Member) string { return m.Username })
}

func emailOf(m Member) string { return m.Email }

func (ns Members) listed(ctx context.Context, list collection[Member], key string) (Member, bool) {
	if !ns.client.config.BulkRefresh || list.parent.id == "" {
		return Member{}, false
	}
	return list.fromSharedList(ctx, key)
}

func (ns Members) lookUp(ctx context.Context, organization, fieldName, text string, field func(Member) string) (Member, error) {
	indexed := membersIn(ns, organization)
	indexed.plural, indexed.idOf = "members by "+fieldName, func(m Member) string { return strings.ToLower(field(m)) }
	if member, ok := ns.listed(ctx, indexed, strings.ToLower(text)); ok {
		return member, nil
	}
	return ns.find(ctx, organization, text, field)
}

func (ns Members) find(ctx context.Context, organization, text string, field func(Member) string) (Member, error) {
	matches := func(m Member) bool { return strings.EqualFold(field(m), text) }
	return first(where(ns.search(organization, text).all(ctx), matches), noneNamed("member", text, "organization "+organization))
}

// Invite makes a membership once. The error is an *ExistsError if someone with that address is a member, or is invited.
func (ns Members) Invite(ctx context.Context, organization, email string) (Member, error) {
	return createOnce(ctx, ns.client, creation[Member]{
		key:       strings.ToLower("member " + organization + "/" + email),
		lookFirst: true, // Memberships show no age.
		create: func(ctx context.Context) (Member, error) {
			reply, err := ns.client.tfe.OrganizationMemberships.Create(ctx, organization, tfe.OrganizationMembershipCreateOptions{Email: &email})
			return typed(reply, err, newMember)
		},
		find:     func(ctx context.Context) ([]Member, error) { return asList(ns.find(ctx, organization, email, emailOf)) },
		identify: func(m Member) (string, time.Time) { return m.ID, time.Time{} },
	})
}

// Delete takes someone out of the organization and all its teams, or withdraws their invitation.
func (ns Members) Delete(ctx context.Context, organization, id string) error {
	return membersIn(ns, organization).delete(ctx, id)
}
