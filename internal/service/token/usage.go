package token

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// usage says whether the provider itself signs in with a token.
type usage int

const (
	notUsed usage = iota
	// perhapsUsed is for a token whose secret is not in state: the server tells only whose token the provider's is.
	perhapsUsed
	used
)

func (r *tokenResource[M]) usage(ctx context.Context, place api.TokenPlace, secret types.String) usage {
	switch tokens := r.Client.APITokens(); {
	case !secret.IsNull() && tokens.InUse(ctx, secret.ValueString()):
		return used
	case secret.IsNull() && tokens.SignedInAsOwner(ctx, place):
		return perhapsUsed
	default:
		return notUsed
	}
}

func (u usage) warn(place api.TokenPlace, diags *diag.Diagnostics) {
	const advice = " Once it is revoked, every further request of the apply fails, and so do later plans until the provider has " +
		"another token. Run this apply with another token."
	switch u {
	case used:
		diags.AddWarning("This plan revokes the provider's own token", "The provider signs in with the "+place.String()+"."+advice)
	case perhapsUsed:
		diags.AddWarning("This plan may revoke the provider's own token",
			"It revokes the "+place.String()+", and the provider signs in with a token of the same owner."+advice)
	}
}
