package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
)

// OrganizationSighting is what was known of an organization when it was last read. All but Name may be blank.
type OrganizationSighting struct {
	Name, ExternalID string
	// AccountID is whose token saw it.
	AccountID string
}

// Refresh reads a managed organization, under its new name if it was renamed. The error is a *GoneError if it is taken as
// deleted, and then so is all that was in it. There is never proof: the server answers a former member in the same way.
func (ns Organizations) Refresh(ctx context.Context, seen OrganizationSighting) (Organization, error) {
	o, err := ns.follow(ctx, seen)
	if !errors.Is(err, ErrNotFound) {
		return o, err
	}
	if doubt := ns.checkWitness(ctx, seen); doubt != nil {
		return o, fmt.Errorf("%w.\n\nIt is not taken as deleted, because %s. Use the token of one of its owners; "+
			"or, if it really is deleted, forget this resource with `terraform state rm`", err, doubt.Error())
	}
	if err = ns.client.ConfirmGone(ctx, err, InOrganization(seen.Name), InAccount()); IsGone(err) {
		ns.ExpectAbsent(seen.Name)
	}
	return o, err
}

// RefreshDefaults is Refresh for the default settings, which like anything else in an organization cannot tell that it is gone.
func (ns Organizations) RefreshDefaults(ctx context.Context, seen OrganizationSighting) (Organization, error) {
	o, err := ns.follow(ctx, seen)
	return o, ns.client.ConfirmGone(ctx, err, Key{"default-settings", cmp.Or(seen.ExternalID, seen.Name)}, InOrganization(seen.Name))
}

// follow goes by the external ID where the name no longer leads to the same organization.
func (ns Organizations) follow(ctx context.Context, seen OrganizationSighting) (Organization, error) {
	o, err := ns.Recent(ctx, seen.Name)
	if errors.Is(err, ErrUnauthorized) && errorOf(ns.client.Account(ctx)) == nil {
		return o, fmt.Errorf("%w.\n\nThe token works elsewhere, so the organization may refuse users' tokens (user_tokens_enabled). "+
			"Use a token of its owners team", err)
	}
	if seen.ExternalID != "" && (errors.Is(err, ErrNotFound) || err == nil && o.ExternalID != seen.ExternalID) {
		if renamed, listErr := ns.byExternalID(ctx, seen.ExternalID); !errors.Is(listErr, ErrNotFound) {
			return renamed, listErr
		}
	}
	return o, err
}

// Recent reads an organization, from shared list pages where that is cheaper.
func (ns Organizations) Recent(ctx context.Context, name string) (Organization, error) {
	if ns.client.config.BulkRefresh {
		if o, ok := allOrganizations(ns).fromSharedList(ctx, name); ok {
			return o, nil
		}
	}
	return readOnceIfBulk(ctx, ns.client, "organization "+name, func() (Organization, error) { return ns.Get(ctx, name) })
}

// checkWitness returns why this token's 404 says nothing of the organization.
func (ns Organizations) checkWitness(ctx context.Context, seen OrganizationSighting) error {
	switch account, err := ns.client.Account(ctx); {
	case err != nil:
		return fmt.Errorf("checking the token's own account failed: %w", err)
	case account.ServiceAccount:
		// Had it been this organization's, it would have been deleted along with it.
		return errors.New("the token is that of a team or an organization, and sees no organization but its own")
	case seen.AccountID != "" && seen.AccountID != account.ID:
		return fmt.Errorf("it was last seen with the token of another account, and %s may never have been a member", account.Username)
	default:
		return nil
	}
}

const someOrganizationIsAbsent = "some organization is absent"

func absenceOf(organization string) string {
	return "absent organization " + strings.ToLower(organization)
}

// ExpectAbsent says that this operation takes an organization as deleted, or plans to create it. While the server
// hides it, what was in it is then taken as deleted too, with a warning, where it would otherwise fail the plan.
func (ns Organizations) ExpectAbsent(name string) {
	ns.client.ledger.Announce(absenceOf(name))
	ns.client.ledger.Announce(someOrganizationIsAbsent)
}

// awaitAbsence waits a moment in a plan, since a resource need not depend on its organization's.
func (c *Client) awaitAbsence(ctx context.Context, fact string) bool {
	return c.ledger.Announced(fact) || !c.ledger.IsApplying() && c.ledger.AwaitFact(ctx, fact)
}
