package token

import (
	"context"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/ledger"
)

// A create is not told which object it replaces, and with create_before_destroy or a changed address it can come before the delete.
// So the plan enters in the ledger that a token gives up its place, and that a create wants the place.
// These entries are about the place alone: the token itself is never handed over, since its secret could not follow.

func succession(place api.TokenPlace, id string) ledger.Object {
	return ledger.Object{Kind: "token place", Name: place.Key(), ID: placeID(id)}
}

func placeID(tokenID string) string { return "place of " + tokenID }

// mayBeWantedID marks a token whose replacement has a place that is not known yet, and so may be the same one.
func mayBeWantedID(tokenID string) string { return tokenID + ", perhaps" }

// planSuccession enters that a replacement takes the place of the token of that ID.
func planSuccession(ctx context.Context, l *ledger.Ledger, id string) {
	// Under a name of its own, so that no other create or delete pairs with either half.
	own := ledger.Object{Kind: "token replacement", Name: id, ID: placeID(id)}
	l.PlanCreate(own)
	l.PlanDelete(ctx, own)
}

// forgetSuccession drops what an earlier plan, which was never applied, noted of a token.
func forgetSuccession(l *ledger.Ledger, id string) {
	// Reading a note removes it.
	hasSuccessor(l, id)
	hasSuccessor(l, mayBeWantedID(id))
}

// hasSuccessor reports whether the plan makes another token in this one's place.
func hasSuccessor(l *ledger.Ledger, id string) bool {
	return l.StandingOf(placeID(id)) == ledger.Released
}

// isGivenUp reports whether the plan deletes the token, so that a create may end it first.
func isGivenUp(l *ledger.Ledger, id string) bool {
	return hasSuccessor(l, id) || hasSuccessor(l, mayBeWantedID(id))
}
