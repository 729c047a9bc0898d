package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	tfe "github.com/hashicorp/go-tfe"
)

const apiTokenKind = "authentication-tokens"

// APIToken is the token of a team or an organization.
type APIToken struct {
	ID, TeamID, Description string
	// Secret is set only in the reply to the token's creation.
	Secret string
	// ExpiresAt is zero for a token that never expires.
	CreatedAt, ExpiresAt time.Time
}

func newTeamToken(t *tfe.TeamToken) APIToken {
	token := APIToken{ID: t.ID, Secret: t.Token, CreatedAt: t.CreatedAt, ExpiresAt: t.ExpiredAt}
	if t.Team != nil {
		token.TeamID = t.Team.ID
	}
	if t.Description != nil {
		token.Description = *t.Description
	}
	return token
}

func newOrganizationToken(t *tfe.OrganizationToken) APIToken {
	return APIToken{ID: t.ID, Secret: t.Token, CreatedAt: t.CreatedAt, ExpiresAt: t.ExpiredAt}
}

// APITokens holds the calls for the tokens of teams and organizations.
type APITokens struct{ client *Client }

// APITokens returns those calls.
func (c *Client) APITokens() APITokens { return APITokens{c} }

// Passed reports whether an expiry has come, by the server's clock.
func (ns APITokens) Passed(expiry time.Time) bool {
	return !expiry.IsZero() && ns.client.Age(expiry) >= 0
}

// Get reads a team's token afresh. Any other kind has no TeamID.
func (ns APITokens) Get(ctx context.Context, id string) (APIToken, error) {
	token, err := ns.client.tfe.TeamTokens.ReadByID(ctx, id)
	return typed(token, err, newTeamToken)
}

// teamTokensIn is the tokens of an organization's teams, or of those whose name holds search.
func teamTokensIn(ns APITokens, organization, search string) collection[APIToken] {
	return collection[APIToken]{
		client: ns.client, kind: apiTokenKind, plural: "team tokens", parent: InOrganization(organization),
		page: typedPages(
			func(ctx context.Context, page tfe.ListOptions) (*tfe.TeamTokenList, error) {
				return ns.client.tfe.TeamTokens.List(ctx, organization, &tfe.TeamTokenListOptions{ListOptions: page, Query: search})
			},
			func(list *tfe.TeamTokenList) ([]*tfe.TeamToken, *tfe.Pagination) { return list.Items, list.Pagination },
			newTeamToken),
		idOf: func(t APIToken) string { return t.ID },
	}
}

// In reads afresh the token that a place holds. The error is ErrNotFound if there is none.
func (ns APITokens) In(ctx context.Context, place TokenPlace) (APIToken, error) {
	c, owner := ns.client, place.owner.id
	if !place.ofTeam() {
		token, err := c.tfe.OrganizationTokens.Read(ctx, owner)
		return typed(token, err, newOrganizationToken)
	}
	if place.Regenerates() {
		token, err := c.tfe.TeamTokens.Read(ctx, owner)
		return typed(token, err, newTeamToken)
	}
	team, err := c.Teams().Get(ctx, owner)
	if err != nil {
		return APIToken{}, err
	}
	found, err := teamTokensIn(ns, cmp.Or(team.Organization, c.config.Organization), team.Name).matching(ctx, func(t APIToken) bool {
		return t.TeamID == owner && t.Description == place.description
	})
	if err != nil {
		return APIToken{}, err
	}
	if len(found) == 0 {
		return APIToken{}, noneNamed("token", place.description, owner)
	}
	return found[0], nil
}

// Refresh reads a managed token. The error is a *GoneError if it is revoked or another has taken its place.
// A blank id stands for whichever token the place holds.
func (ns APITokens) Refresh(ctx context.Context, place TokenPlace, id string) (APIToken, error) {
	if config := ns.client.config; config.BulkRefresh && config.Organization != "" && place.ofTeam() && id != "" {
		if token, ok := teamTokensIn(ns, config.Organization, "").fromSharedList(ctx, id); ok {
			return token, nil
		}
	}
	return ns.getOrGone(ctx, place, id)
}

func (ns APITokens) getOrGone(ctx context.Context, place TokenPlace, id string) (token APIToken, err error) {
	if place.Regenerates() {
		token, err = ns.In(ctx, place)
	} else {
		token, err = ns.Get(ctx, id)
	}
	if err == nil && id != "" && token.ID != id {
		return APIToken{}, ns.gone(id)
	}
	return token, ns.confirmGone(ctx, err, place, cmp.Or(id, place.String()))
}

// NewAPIToken describes a token to make.
type NewAPIToken struct {
	Place TokenPlace
	// ExpiresAt is zero to leave the expiry to the server.
	ExpiresAt time.Time
	// Replaces is the ID of a token in that place which may be ended. Any other there gives an *ExistsError.
	Replaces string
}

// Create makes a token. If a reply is lost, so is the secret: that token is revoked and another is made.
func (ns APITokens) Create(ctx context.Context, wanted NewAPIToken) (APIToken, error) {
	place := wanted.Place
	revokesFirst := wanted.Replaces != "" && !place.Regenerates()
	if revokesFirst {
		if err := ns.Revoke(ctx, place, wanted.Replaces); err != nil {
			return APIToken{}, err
		}
	}
	token, err := createOnce(ctx, ns.client, creation[APIToken]{
		key: place.Key(),
		// The server refuses a description that is taken, but replaces any other token without a word.
		lookFirst: place.Regenerates(),
		create:    func(ctx context.Context) (APIToken, error) { return ns.issue(ctx, wanted) },
		find: func(ctx context.Context) ([]APIToken, error) {
			found, err := asList(ns.In(ctx, place))
			return slices.DeleteFunc(found, func(t APIToken) bool { return t.ID == wanted.Replaces }), err
		},
		identify: func(t APIToken) (string, time.Time) { return t.ID, t.CreatedAt },
		discard:  func(ctx context.Context, t APIToken) error { return ns.Revoke(ctx, place, t.ID) },
	})
	switch {
	case err == nil && wanted.Replaces != "":
		ns.client.gone.add(Key{apiTokenKind, wanted.Replaces}, "")
	case err != nil && revokesFirst:
		err = fmt.Errorf("%w.\n\n%s was revoked to free its description, so the next apply has to make a token", err, wanted.Replaces)
	case !place.Regenerates() && (errors.Is(err, ErrNotFound) || errors.Is(err, ErrMissingRoute)):
		err = fmt.Errorf("%w.\n\nAn older server has no team tokens with descriptions, only the one legacy token of each team", err)
	}
	return token, err
}

func (ns APITokens) issue(ctx context.Context, wanted NewAPIToken) (token APIToken, err error) {
	var expiry *time.Time
	if !wanted.ExpiresAt.IsZero() {
		expiry = new(wanted.ExpiresAt.UTC())
	}
	if place := wanted.Place; place.ofTeam() {
		options := tfe.TeamTokenCreateOptions{ExpiredAt: expiry}
		if !place.Regenerates() {
			options.Description = &place.description
		}
		made, madeErr := ns.client.tfe.TeamTokens.CreateWithOptions(ctx, place.owner.id, options)
		token, err = typed(made, madeErr, newTeamToken)
	} else {
		options := tfe.OrganizationTokenCreateOptions{ExpiredAt: expiry}
		made, madeErr := ns.client.tfe.OrganizationTokens.CreateWithOptions(ctx, place.owner.id, options)
		token, err = typed(made, madeErr, newOrganizationToken)
	}
	if err == nil && token.Secret == "" {
		err = &Error{Kind: ErrMalformed, Reason: "the reply holds no secret"}
	}
	return token, err
}

// Revoke deletes a token by its own ID, and so never one that has taken its place.
func (ns APITokens) Revoke(ctx context.Context, place TokenPlace, id string) error {
	c, key := ns.client, Key{apiTokenKind, id}
	if c.gone.has(key) {
		return nil // Asking would fail if it was the provider's own token.
	}
	readOrGone := func() error { return errorOf(ns.getOrGone(ctx, place, id)) }
	err := cause(c.tfe.TeamTokens.DeleteByID(ctx, id)) // The route serves every kind of token.
	if place.Regenerates() && IsUnavailable(err) {
		// Only the place's own route is documented for these. It takes whichever token is there, so look first.
		if err = readOrGone(); IsGone(err) {
			return nil
		} else if err != nil {
			return err
		}
		// A repeat could take a successor.
		if once := WithoutRetry(ctx); place.ofTeam() {
			err = cause(c.tfe.TeamTokens.Delete(once, place.owner.id))
		} else {
			err = cause(c.tfe.OrganizationTokens.Delete(once, place.owner.id))
		}
	}
	return c.confirmDelete(err, key, readOrGone)
}
