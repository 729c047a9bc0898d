package tfkit

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// What is here serves every kind of token: one whose secret the server shows once, and which is rotated by replacement.

const revision = "revision"

// TokenSecret is the attribute that holds a token's secret.
func TokenSecret(description string) schema.StringAttribute {
	secret := StableString(description + " The server shows it once, so an imported token has none.")
	secret.Sensitive = true
	return secret
}

// TokenRevision is the argument that rotates a token. overlap says whether the old and the new one are ever both valid.
// Plan it with PlanRotation.
func TokenRevision(overlap string) schema.StringAttribute {
	return OptionalString("Any text. Changing it replaces the resource, which rotates the token; " + overlap +
		" The first value given to an imported or moved token replaces nothing. Defaults to none.")
}

// PlanRotation replaces a token whose revision changes.
func PlanRotation(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if !IsUpdate(req, resp) {
		return
	}
	prior, planned := attributesOf(req.State.Raw)[revision], attributesOf(req.Plan.Raw)[revision]
	if !planned.Equal(prior) && (!prior.IsNull() || !WasTakenOver(ctx, req.Private)) {
		resp.RequiresReplace.Append(path.Root(revision))
	}
}

// TokenTime writes a token's time in RFC 3339 form. The zero time is null.
func TokenTime(moment time.Time) types.String {
	if moment.IsZero() {
		return types.StringNull()
	}
	return types.StringValue(moment.UTC().Format(time.RFC3339))
}

// TokenStandIn is what an ephemeral token shows if err says that the server cannot be asked yet.
// OpenTofu refuses an unknown result. A stand-in does as well, since the apply opens the token afresh.
func TokenStandIn(err error) (standIn types.String, needed bool) {
	_, needed = errors.AsType[postponed](err)
	return types.StringValue("(known after apply)"), needed
}

// IssuedToken is what the Open of an ephemeral token leaves for its Close.
type IssuedToken struct{ OwnerID, Description, ID string }

const issuedTokenKey = "revoke"

// RevokeOnClose has CloseToken revoke the token.
func (t IssuedToken) RevokeOnClose(ctx context.Context, private PrivateState, diags *diag.Diagnostics) {
	encoded, _ := json.Marshal(t) // Strings always encode.
	diags.Append(private.SetKey(ctx, issuedTokenKey, encoded)...)
}

// Graceful lets work go on for a moment after an interrupt.
type Graceful interface {
	WithGrace(context.Context) (context.Context, context.CancelFunc)
}

// CloseToken is the whole Close of an ephemeral token. ownerKind is what such tokens belong to, such as "pool".
func CloseToken(
	ctx context.Context, op Graceful, private PrivateState, diags *diag.Diagnostics,
	noun, ownerKind string, revoke func(context.Context, IssuedToken) error,
) {
	var token IssuedToken
	if stored, _ := private.GetKey(ctx, issuedTokenKey); json.Unmarshal(stored, &token) != nil {
		return
	}
	// Nothing else knows of the token, so even an interrupted operation revokes it.
	ctx, cancel := op.WithGrace(ctx)
	defer cancel()
	if err := revoke(ctx, token); err != nil {
		diags.AddError("Cannot revoke ephemeral "+noun+" "+token.ID+" of "+token.OwnerID,
			Sentence(err)+"\n\nThe token may still be valid, and nothing will try again. Revoke it in the "+ownerKind+"'s settings.")
	}
}
