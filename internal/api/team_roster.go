package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"

	tfe "github.com/hashicorp/go-tfe"
)

// Roster is a team with its members: people, invited people and service accounts.
type Roster struct {
	Team    Team
	Members []Member
	// undescribed holds the memberships of which the reply did not say whether they are a person's.
	undescribed []string
}

// rosterQuery is our own: go-tfe reads either the users or the memberships, and it takes both to tell a service account's.
var rosterQuery = url.Values{"include": {"users,organization-memberships"}}

// newRoster joins a team's memberships with its users, who are only those that have accepted their invitations.
func newRoster(data object[Team], index included) (Roster, error) {
	roster, users := Roster{Team: newTeam(data)}, map[string]Member{}
	for _, id := range data.Relationships["users"].ids() {
		var user Account
		if json.Unmarshal(index[Reference{"users", id}].Attributes, &user) != nil {
			return Roster{}, &Error{Kind: ErrMalformed, Reason: fmt.Sprintf("the server lists %s in %s, but does not say who that is", id, data.ID)}
		}
		users[id] = Member{
			UserID: id, Username: user.Username, Email: user.Email, ServiceAccount: user.ServiceAccount,
			Status: string(tfe.OrganizationMembershipActive),
		}
	}
	for _, id := range data.Relationships["organization-memberships"].ids() {
		membership := index[Reference{"organization-memberships", id}]
		userID := membership.Relationships["user"].one().ID
		var attributes struct{ Status, Email string }
		_ = json.Unmarshal(membership.Attributes, &attributes) // Without a status it is read by itself.
		switch member, isUser := users[userID]; {
		case isUser:
			member.ID = id
			roster.Members = append(roster.Members, member)
			delete(users, userID)
		case attributes.Status == string(tfe.OrganizationMembershipInvited):
			roster.Members = append(roster.Members, Member{ID: id, UserID: userID, Email: attributes.Email, Status: attributes.Status})
		default:
			roster.undescribed = append(roster.undescribed, id)
		}
	}
	for _, id := range data.Relationships["users"].ids() {
		if member, lacksMembership := users[id]; lacksMembership {
			roster.Members = append(roster.Members, member)
		}
	}
	return roster, nil
}

// describe reads the memberships that the team's reply left open. One that the server hides is its own.
func (ns Teams) describe(ctx context.Context, roster Roster) (Roster, error) {
	for _, id := range roster.undescribed {
		member, err := ns.client.Members().Get(ctx, id)
		if errors.Is(err, ErrNotFound) {
			member = Member{ID: id, ServiceAccount: true}
		} else if err != nil {
			return Roster{}, err
		}
		others := slices.DeleteFunc(slices.Clone(roster.Members), func(m Member) bool { return m.ID == "" && m.UserID == member.UserID })
		roster.Members = append(others, member)
	}
	roster.undescribed = nil
	return roster, nil
}

func (ns Teams) readRoster(ctx context.Context, id string) (Roster, error) {
	got, err := getObject[Team](ctx, ns.client, route("teams", id), rosterQuery)
	if err != nil {
		return Roster{}, err
	}
	return newRoster(got.Data, indexIncluded(got.Included))
}

func rostersIn(ns Teams, organization string) collection[Roster] {
	return collection[Roster]{
		client: ns.client, kind: "teams", plural: "teams and their members", parent: InOrganization(organization), needsOwnPermission: true,
		get: ns.readRoster,
		page: func(ctx context.Context, page int) (rosters []Roster, next int, err error) {
			got, err := getPage[Team](ctx, ns.client, route("organizations", organization, "teams"), rosterQuery, page)
			index := indexIncluded(got.Included)
			for _, data := range got.Data {
				// A list may say less than a single read, which then serves the team.
				if roster, err := newRoster(data, index); err == nil && data.Relationships["organization-memberships"].many() != nil {
					rosters = append(rosters, roster)
				}
			}
			return rosters, got.Meta.Pagination.NextPage, err
		},
		idOf: func(r Roster) string { return r.Team.ID },
	}
}

// Roster reads a team's members afresh. The error is a *GoneError if the team is deleted.
func (ns Teams) Roster(ctx context.Context, id string) (Roster, error) {
	roster, err := rostersIn(ns, ns.client.config.Organization).getOrGone(ctx, id)
	if err != nil {
		return Roster{}, err
	}
	return ns.describe(ctx, roster)
}

// RecentRoster is Roster for a refresh or a plan, where many teams share the pages of one list.
func (ns Teams) RecentRoster(ctx context.Context, id string) (Roster, error) {
	// Each write of an apply empties the shared reads, and one team costs the server less than a page of them.
	if !ns.client.config.BulkRefresh || ns.client.ledger.IsApplying() {
		return ns.Roster(ctx, id)
	}
	return readOnce(ctx, ns.client, "members of "+id, func() (Roster, error) {
		if organization := ns.likelyOrganization(ctx, id); organization != "" {
			if roster, ok := rostersIn(ns, organization).fromSharedList(ctx, id); ok {
				return ns.describe(ctx, roster)
			}
		}
		return ns.Roster(ctx, id)
	})
}

// likelyOrganization says whose list to look in: the provider's, or else that of the first team that was asked for.
func (ns Teams) likelyOrganization(ctx context.Context, id string) string {
	if ns.client.config.Organization != "" {
		return ns.client.config.Organization
	}
	organization, _ := readOnce(ctx, ns.client, "the first team's organization", func() (string, error) {
		team, err := ns.Get(ctx, id) // The single read that follows reports any fault.
		return team.Organization, err
	})
	return organization
}
