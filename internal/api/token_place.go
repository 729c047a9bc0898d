package api

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// TokenPlace is where a team or an organization keeps a token. A place holds at most one.
type TokenPlace struct {
	owner Parent
	// description is blank for an organization's token and for a team's legacy one.
	description string
}

// TeamTokenPlace is the place of a team's token of that description, or of its legacy token if that is blank.
func TeamTokenPlace(teamID, description string) TokenPlace {
	return TokenPlace{Parent{"teams", teamID}, description}
}

// OrganizationTokenPlace is the place of an organization's token.
func OrganizationTokenPlace(name string) TokenPlace { return TokenPlace{owner: InOrganization(name)} }

func (p TokenPlace) ofTeam() bool { return p.owner.collection == "teams" }

// Regenerates reports whether a new token takes the place of the old one in a single request.
func (p TokenPlace) Regenerates() bool { return p.description == "" }

// String names the place's token in messages.
func (p TokenPlace) String() string {
	switch {
	case !p.ofTeam():
		return fmt.Sprintf("token of organization %q", p.owner.id)
	case p.description == "":
		return "legacy token of " + p.owner.id
	default:
		return fmt.Sprintf("token %q of %s", p.description, p.owner.id)
	}
}

// Key is the same for every spelling of one place.
func (p TokenPlace) Key() string {
	if !p.ofTeam() {
		return strings.ToLower(p.String())
	}
	return p.String()
}

type tokenOwner struct {
	Permissions struct {
		ManageTokens *bool `json:"can-update-api-token"`
	} `json:"permissions"`
	MembersManageTokens bool `json:"allow-member-token-management"`
}

// confirmGone is ConfirmGone for a token, which a caller may be denied although it sees the owner.
// It uses our own document: go-tfe drops a team's permission, and gives an absent one as false.
func (ns APITokens) confirmGone(ctx context.Context, err error, place TokenPlace, id string) error {
	c, key, path := ns.client, Key{apiTokenKind, id}, route(place.owner.collection, place.owner.id)
	if !errors.Is(err, ErrNotFound) || c.gone.has(key) || c.gone.has(place.owner) {
		return c.ConfirmGone(ctx, err, key, place.owner)
	}
	owner, ownerErr := readOnce(ctx, c, "token rights on "+path, func() (document[object[tokenOwner]], error) {
		return getObject[tokenOwner](ctx, c, path, nil)
	})
	switch permitted := owner.Data.Attributes.Permissions.ManageTokens; {
	case ownerErr != nil && !errors.Is(ownerErr, ErrNotFound):
		return ownerErr
	case ownerErr != nil || permitted == nil:
		return c.ConfirmGone(ctx, err, key, place.owner)
	case *permitted || ns.managesAsMember(ctx, owner.Data):
		return ns.gone(id)
	default:
		return fmt.Errorf("%w.\n\nIt is not taken as deleted, because the provider's token can see %s but may not manage its tokens",
			err, place.owner.id)
	}
}

func (ns APITokens) managesAsMember(ctx context.Context, team object[tokenOwner]) bool {
	if !team.Attributes.MembersManageTokens {
		return false
	}
	account, err := ns.client.Account(ctx)
	return err == nil && (account.Principal.ID == team.ID || slices.Contains(team.Relationships["users"].ids(), account.ID))
}

func (ns APITokens) gone(id string) error {
	ns.client.gone.add(Key{apiTokenKind, id}, "")
	return &GoneError{ID: id}
}

// InUse reports whether secret is the one with which this client signs in. It sends the secret nowhere.
func (ns APITokens) InUse(ctx context.Context, secret string) bool {
	conn, err := ns.client.connect(ctx)
	return err == nil && secret == conn.credential.token
}

// SignedInAsOwner reports whether this client's token is one of those of the place's team or organization.
func (ns APITokens) SignedInAsOwner(ctx context.Context, place TokenPlace) bool {
	account, err := ns.client.Account(ctx)
	return err == nil && account.Principal.Type == place.owner.collection && strings.EqualFold(account.Principal.ID, place.owner.id)
}

// Refuses reports whether the server turns a secret down. Any other failure tells nothing, and gives false.
func (ns APITokens) Refuses(ctx context.Context, secret string) bool {
	config := ns.client.config
	config.Token = secret
	holder, err := New(config)
	if err == nil {
		_, err = holder.Account(WithoutRetry(ctx))
	}
	return errors.Is(err, ErrUnauthorized)
}
