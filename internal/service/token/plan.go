package token

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/ledger"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// predecessor goes from the first half of a replacement's plan to the second, which is planned as a create.
// Only the CLI knows of -replace, so every plan of an existing token leaves one.
type predecessor struct{ ID, Owner, Description string }

const predecessorKey = "predecessor"

func (r *tokenResource[M]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	deletes := key.Plan(ctx, r.Client, req, resp)
	switch {
	case req.State.Raw.IsNull() && !req.Plan.Raw.IsNull():
		r.planCreate(ctx, req, resp)
	case !req.Plan.Raw.IsNull():
		r.planExisting(ctx, req, resp)
	case deletes && !req.State.Raw.IsNull() && !r.Client.Ledger().IsApplying(): // An apply plans a deposed token's deletion again.
		r.planDelete(ctx, req, resp)
	}
}

func (r *tokenResource[M]) planExisting(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	prior, _ := r.load(ctx, req.State, &resp.Diagnostics)
	plan, ok := r.load(ctx, resp.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	tfkit.PlanRotation(ctx, req, resp)
	if wanted := timeOf(plan.ExpiredAt); plan.ExpiredAt.IsUnknown() || !wanted.IsZero() && !wanted.Equal(timeOf(prior.ExpiredAt)) {
		resp.RequiresReplace.Append(path.Root("expired_at"))
	}

	before := predecessor{prior.ID.ValueString(), prior.Owner.ValueString(), prior.Description.ValueString()}
	encoded, _ := json.Marshal(before) // Strings always encode.
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, predecessorKey, encoded)...)
	forgetSuccession(r.Client.Ledger(), before.ID)

	// The CLI drops the warnings of a replacement's second half, so they are given here.
	place := r.place(prior)
	stays := plan.placeIsKnown() && r.place(plan).Key() == place.Key()
	if stays {
		r.claim(place, "kept", "new", &resp.Diagnostics)
	} else {
		r.warnOfForce(ctx, plan, &resp.Diagnostics)
	}
	if !stays || len(resp.RequiresReplace) > 0 {
		r.usage(ctx, place, prior.Token).warn(place, &resp.Diagnostics)
	}
}

// claim refuses a new token in a place where another resource keeps one: with force_regenerate, each would keep ending the other's.
func (r *tokenResource[M]) claim(place api.TokenPlace, own, rival string, diags *diag.Diagnostics) {
	r.Client.Ledger().Announce(own + " " + place.Key())
	if r.Client.Ledger().Announced(rival + " " + place.Key()) {
		diags.AddError("Two resources manage the "+place.String(), "There can be only one such token, so each would revoke the other's. "+
			"Remove one of the two, or give each token of a team a description of its own.")
	}
}

func (r *tokenResource[M]) planCreate(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	diags := &resp.Diagnostics
	plan, ok := r.load(ctx, resp.Plan, diags)
	if !ok || refusePast(r.Client, plan.ExpiredAt, diags) {
		return
	}
	place := r.place(plan)
	var before predecessor
	if stored, _ := req.Private.GetKey(ctx, predecessorKey); json.Unmarshal(stored, &before) == nil {
		if !plan.placeIsKnown() {
			planSuccession(ctx, r.Client.Ledger(), mayBeWantedID(before.ID))
		} else if r.placeOf(before.Owner, before.Description).Key() == place.Key() {
			planSuccession(ctx, r.Client.Ledger(), before.ID)
			return
		}
	}
	if plan.placeIsKnown() && plan.ForceRegenerate.ValueBool() {
		r.claim(place, "new", "kept", diags)
	}
	if plan.placeIsKnown() && r.Client.Ledger().PlanCreate(succession(place, "")) {
		warnOfNewAddress(place, diags)
	}
	r.warnOfForce(ctx, plan, diags)
}

// warnOfForce names the token that force_regenerate will end.
func (r *tokenResource[M]) warnOfForce(ctx context.Context, plan model, diags *diag.Diagnostics) {
	at, place := path.Root("force_regenerate"), r.place(plan)
	if plan.ForceRegenerate.Equal(types.BoolValue(false)) {
		return
	}
	if !plan.placeIsKnown() {
		diags.AddAttributeWarning(at, "This plan may revoke a token",
			"Whose token this will be is not known yet. If one is in its way, force_regenerate revokes that.")
		return
	}
	switch other, err := r.Client.APITokens().In(ctx, place); {
	case err == nil:
		diags.AddAttributeWarning(at, "This plan revokes "+other.ID, "It is the "+place.String()+
			", and force_regenerate puts a new one in its place. Whatever uses it loses its access.")
		r.usage(ctx, place, types.StringNull()).warn(place, diags)
	case !api.IsUnavailable(err):
		diags.AddAttributeWarning(at, "This plan may revoke a token",
			"If there is a "+place.String()+", force_regenerate revokes it. Looking for one failed. "+tfkit.Sentence(err))
	}
}

func (r *tokenResource[M]) planDelete(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	state, ok := r.load(ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	place := r.place(state)
	if r.Client.Ledger().PlanDelete(ctx, succession(place, state.ID.ValueString())).Reason == ledger.Claimed {
		warnOfNewAddress(place, &resp.Diagnostics)
	}
	r.usage(ctx, place, state.Token).warn(place, &resp.Diagnostics)
}

func warnOfNewAddress(place api.TokenPlace, diags *diag.Diagnostics) {
	diags.AddWarning("This looks like a move of the "+place.String(),
		"The plan deletes it at one address and creates it at another, as after a changed label or for_each key. "+
			"The apply will revoke it, and the new address gets a new secret. "+tfkit.MovedBlock)
}

// refusePast keeps out an expiry that the server would accept, and answer with a token that never works.
func refusePast(client *api.Client, expiry types.String, diags *diag.Diagnostics) (refused bool) {
	if refused = client.APITokens().Passed(timeOf(expiry)); refused {
		diags.AddAttributeError(path.Root("expired_at"), "Invalid expired_at",
			fmt.Sprintf("%s has passed, so the new token would never work. Set a later time, or remove the argument.", expiry))
	}
	return refused
}
