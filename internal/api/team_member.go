package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// MemberKey is one of the two ways to name a team's member. Each has its own relationship in the API.
type MemberKey string

// The two ways. Only a membership can name someone who has yet to accept their invitation.
const (
	ByUsername   MemberKey = "users"
	ByMembership MemberKey = "organization-memberships"
)

// Of returns the member's key as the server spells it, or blank if they cannot be named this way.
func (k MemberKey) Of(m Member) string {
	switch {
	case k == ByMembership:
		return m.ID
	case m.IsActive():
		return m.Username
	default:
		return ""
	}
}

// Fold gives all spellings of a key one form.
func (k MemberKey) Fold(key string) string {
	if k == ByUsername {
		return strings.ToLower(key)
	}
	return key
}

// Among returns the members that keys name.
func (k MemberKey) Among(members []Member, keys []string) []Member {
	spellings := k.spellings(keys)
	return slices.DeleteFunc(slices.Clone(members), func(m Member) bool { return spellings[k.Fold(k.Of(m))] == nil })
}

// Keys names the people among members, spelt as in known where they are there. A service account counts only if it is.
func (k MemberKey) Keys(members []Member, known []string) (keys []string) {
	spellings := k.spellings(known)
	for _, m := range members {
		key := k.Of(m)
		if spelt := spellings[k.Fold(key)]; spelt != nil {
			keys = append(keys, spelt...)
		} else if key != "" && !m.ServiceAccount {
			keys = append(keys, key)
		}
	}
	return keys
}

func (k MemberKey) spellings(keys []string) map[string][]string {
	spellings := map[string][]string{}
	for _, key := range keys {
		spellings[k.Fold(key)] = append(spellings[k.Fold(key)], key)
	}
	return spellings
}

// PairID names one member of one team.
func (k MemberKey) PairID(teamID, key string) string { return teamID + "/" + k.Fold(key) }

// TeamMembers holds the calls for the members of teams.
type TeamMembers struct {
	client *Client
	key    MemberKey
}

// TeamMembers returns those calls, for one way of naming members.
func (c *Client) TeamMembers(key MemberKey) TeamMembers { return TeamMembers{c, key} }

// of reports members as they are spelt in known, since a relation compares exactly.
func (ns TeamMembers) of(teamID string, known []string) relation {
	keysFrom := func(read func(context.Context, string) (Roster, error)) func(context.Context) ([]string, error) {
		return func(ctx context.Context) ([]string, error) {
			roster, err := read(ctx, teamID)
			return ns.key.Keys(roster.Members, known), err
		}
	}
	return relation{
		owner: Parent{"teams", teamID}, name: string(ns.key), memberType: string(ns.key),
		members: keysFrom(ns.client.Teams().Roster), recent: keysFrom(ns.client.Teams().RecentRoster),
	}
}

func (ns TeamMembers) link(teamID, key string) link {
	return link{ns.of(teamID, []string{key}), ns.key.PairID(teamID, key), key}
}

// Add puts one member on a team. The error is an *ExistsError if they are on it already.
func (ns TeamMembers) Add(ctx context.Context, teamID, key string) error {
	return ns.adding(ctx, teamID, []string{key}, func(keys []string) error { return ns.link(teamID, keys[0]).add(ctx, ns.client) })
}

// Refresh checks a managed member. The error is a *GoneError if they have left, or the team is deleted.
func (ns TeamMembers) Refresh(ctx context.Context, teamID, key string) error {
	return ns.link(teamID, key).refresh(ctx)
}

// Change adds some members, and then removes others. It passes over service accounts, which leave with their tokens.
func (ns TeamMembers) Change(ctx context.Context, teamID string, add []string, remove []Member) error {
	leaving := ns.key.Keys(remove, nil)
	return ns.adding(ctx, teamID, add, func(keys []string) error { return ns.of(teamID, keys).change(ctx, ns.client, keys, leaving) })
}

// adding calls write, and looks into a refusal. The documentation leaves open whether the
// server minds the letter case of a name, so write gets a second try with the server's spelling.
func (ns TeamMembers) adding(ctx context.Context, teamID string, keys []string, write func(keys []string) error) error {
	err := write(keys)
	if _, exists := errors.AsType[*ExistsError](err); err == nil || exists || IsUncertain(err) || IsGone(err) {
		return err
	}
	if ns.key == ByUsername && len(keys) > 0 {
		names, strangers := ns.checkNames(ctx, teamID, keys)
		if len(strangers) > 0 {
			return fmt.Errorf("the organization has no member named %s. Someone who has yet to accept their invitation can be added "+
				"only by their membership, with hcptf_team_organization_member or hcptf_team_organization_members.\n\nThe attempt ended with: %s",
				strings.Join(strangers, " or "), err.Error())
		}
		if !slices.Equal(names, keys) {
			err = write(names)
		}
	}
	if errors.Is(err, ErrNotFound) || errors.Is(err, ErrForbidden) {
		return fmt.Errorf("%w.\n\nEach member must belong to the team's organization. The token needs manage_membership, "+
			"and only an owner can change the owners team", err)
	}
	return err
}

// checkNames gives the server's spelling of each name, and those that no active member has. It passes on what it cannot check.
func (ns TeamMembers) checkNames(ctx context.Context, teamID string, names []string) (spelt, strangers []string) {
	team, err := ns.client.Teams().Get(ctx, teamID)
	organization := cmp.Or(team.Organization, ns.client.config.Organization)
	if err != nil || organization == "" {
		return names, nil
	}
	members, err := Collect(ns.client.Members().List(ctx, organization))
	if err != nil {
		return names, nil
	}
	for _, name := range names {
		if found := ns.key.Among(members, []string{name}); len(found) > 0 {
			spelt = append(spelt, found[0].Username)
		} else {
			strangers = append(strangers, strconv.Quote(name))
		}
	}
	return spelt, strangers
}
