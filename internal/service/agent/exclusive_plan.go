package agent

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/ledger"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// announcement is the tokens that a plan knows a pool to have.
type announcement struct {
	PoolID   string
	TokenIDs []string
}

// A replacement is planned in two calls, first as an update and then as a create, and only the
// warnings of the first are shown. This key of private state tells the second what those were.
const announcementKey = "announced"

const warnedKind = "tokens"

func (r *exclusiveResource) warned(poolID string) ledger.Warned {
	return r.Client.Ledger().Warned(warnedKind, poolID)
}

// ModifyPlan only warns. No planned value comes from the server, so a plan holds whatever happens to the pool.
func (r *exclusiveResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	plan, ok := tfkit.Load[exclusiveModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}

	var announced announcement
	if req.State.Raw.IsNull() {
		if stored, _ := req.Private.GetKey(ctx, announcementKey); json.Unmarshal(stored, &announced) != nil {
			r.planTakeover(ctx, plan, &resp.Diagnostics)
		} else if announced.PoolID != "" {
			r.warned(announced.PoolID).Keep(announced.TokenIDs)
		}
		return
	}

	prior, _ := tfkit.Load[exclusiveModel](ctx, req.State, &resp.Diagnostics)
	// An unknown pool may turn out to be the same one.
	if plan.AgentPoolID.IsUnknown() || plan.AgentPoolID.Equal(prior.AgentPoolID) {
		announced = announcement{prior.AgentPoolID.ValueString(), tfkit.Strings(prior.TokenIDs)}
		r.warnOfRevocation(ctx, plan, announced, &resp.Diagnostics)
	}
	if !plan.AgentPoolID.Equal(prior.AgentPoolID) {
		r.planTakeover(ctx, plan, &resp.Diagnostics)
	}
	encoded, _ := json.Marshal(announced) // Strings always encode.
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, announcementKey, encoded)...)
}

// planTakeover plans for a pool whose tokens are not in state.
func (r *exclusiveResource) planTakeover(ctx context.Context, plan exclusiveModel, diags *diag.Diagnostics) {
	if plan.AgentPoolID.IsUnknown() {
		// Most likely the pool is new, but it could be one that an abandoned plan left a note about.
		earlier := r.Client.Ledger().WarnedEarlier(warnedKind)
		for _, poolID := range slices.Sorted(maps.Keys(earlier)) {
			r.warnOfRevocation(ctx, plan, announcement{poolID, earlier[poolID]}, diags)
		}
		return
	}

	poolID := plan.AgentPoolID.ValueString()
	tokens, err := r.Client.AgentTokens().RefreshAll(ctx, poolID)
	if api.IsGone(err) {
		// An error would also stop a destroy, which begins with an ordinary plan.
		diags.AddAttributeWarning(path.Root("agent_pool_id"), "The agent pool "+poolID+" does not exist",
			"Creating this resource will fail. Give it another pool, or remove it.")
		return
	}
	_, postponed := errors.AsType[*api.UnknownSettingsError](err)
	if !postponed && tfkit.Failed(diags, "list", plan.label(), err) {
		return
	}
	present := idsOf(tokens)
	noted := r.warned(poolID).Keep(present)
	later := tfkit.Without(present, noted)
	if !postponed {
		noted = tfkit.Without(present, later)
	}
	r.warnOfRevocation(ctx, plan, announcement{poolID, noted}, diags)
	if later = tfkit.Without(later, tfkit.Strings(plan.TokenIDs)); len(later) > 0 {
		diags.AddAttributeWarning(path.Root("token_ids"), "Tokens of agent pool "+poolID+" will be left alone for now",
			"These tokens are not in token_ids. They are newer than an earlier plan that could still be applied, "+
				"or this plan could not note them in "+
				r.warned(poolID).Dir()+". The next plan after this apply will revoke them:"+listTokens(later, tokens))
	}
}

func (r *exclusiveResource) warnOfRevocation(ctx context.Context, plan exclusiveModel, announced announcement, diags *diag.Diagnostics) {
	doomed := tfkit.Without(announced.TokenIDs, tfkit.Strings(plan.TokenIDs))
	if len(doomed) == 0 {
		return
	}
	summary, condition := "will", ""
	if plan.AgentPoolID.IsUnknown() {
		summary, condition = "may", ", if agent_pool_id turns out to be this pool and token_ids not to include them"
	} else if !tfkit.FullyKnown(plan.TokenIDs) {
		summary, condition = "may", ", unless token_ids turns out to include them"
	}
	// After any other failure only the descriptions are missing, and the IDs still warn.
	tokens, err := r.Client.AgentTokens().RefreshAll(ctx, announced.PoolID)
	if api.IsGone(err) {
		return
	}
	diags.AddAttributeWarning(path.Root("token_ids"), "Tokens of agent pool "+announced.PoolID+" "+summary+" be revoked",
		"Applying this plan revokes these tokens"+condition+". Agents that use them will stop working:"+listTokens(doomed, tokens))
}
