package organization

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

func (r *organizationResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	diags := &resp.Diagnostics
	var prior model
	if !req.State.Raw.IsNull() {
		prior, _ = tfkit.Load[model](ctx, req.State, diags)
	}
	if key.Plan(ctx, r.Client, req, resp) {
		r.warnOfWorkspaces(ctx, prior, diags)
	}
	if req.Plan.Raw.IsNull() {
		return
	}
	config, _ := tfkit.Load[model](ctx, req.Config, diags)
	plan, ok := tfkit.Load[model](ctx, resp.Plan, diags)
	if !ok {
		return
	}

	if !req.State.Raw.IsNull() {
		refuseRename(prior.ID.ValueString(), plan.Name, diags)
	} else if plan.ID = plan.Name; tfkit.IsSet(plan.Name) { // The ID is known, so that it can serve as other resources' organization.
		r.Client.Organizations().ExpectAbsent(plan.Name.ValueString())
	}
	plan.PassingStatuses = givingWay(plan.PassingStatuses, config.PassingStatuses, config.AggregatedStatuses)
	plan.AggregatedStatuses = givingWay(plan.AggregatedStatuses, config.AggregatedStatuses, config.PassingStatuses)
	diags.Append(resp.Plan.Set(ctx, &plan)...)
	r.warnOfLockOut(ctx, plan, prior, diags)
}

// refuseRename keeps a new name from reaching the resources in the organization, which would take it for another and be replaced.
func refuseRename(current string, planned types.String, diags *diag.Diagnostics) {
	switch at := path.Root("name"); {
	case planned.IsUnknown():
		diags.AddAttributeError(at, "The name is not known yet", fmt.Sprintf(
			"This organization exists as %q, and its name cannot be changed from here. Take the name from a value that is known "+
				"during the plan, or apply the resource that supplies it first (-target).", current))
	case !strings.EqualFold(current, planned.ValueString()):
		diags.AddAttributeError(at, "Cannot rename organization "+strconv.Quote(current), fmt.Sprintf(
			"Its name on the server is %[1]q, but %[2]s here. A plan cannot rename it, because the resources in it would take the new name "+
				"for another organization, and be replaced.\n\n"+
				"To keep the server's name, set name = %[1]q. To rename it, do so in the organization's settings on the server, and plan again: "+
				"this resource follows, and so do its projects and workspaces. "+
				"To create a second organization, give it a resource block with another label.", current, planned))
	}
}

// givingWay plans one of two switches that cannot both be on. While it is unset, it gives way to the other.
func givingWay(planned, configured, other types.Bool) types.Bool {
	switch {
	case !configured.IsNull():
		return planned
	case other.ValueBool():
		return types.BoolValue(false)
	case other.IsUnknown() && planned.ValueBool():
		return types.BoolUnknown()
	default:
		return planned
	}
}

// warnOfLockOut warns of a setting, or of an unknown value for it, that would end the access of the provider's own token.
func (r *organizationResource) warnOfLockOut(ctx context.Context, plan, prior model, diags *diag.Diagnostics) {
	endsUserTokens := !plan.UserTokens.ValueBool() && !plan.UserTokens.Equal(prior.UserTokens)
	needsTwoFactor := plan.AuthPolicy.ValueString() != passwordPolicy && prior.AuthPolicy.ValueString() != twoFactorPolicy
	if !endsUserTokens && !needsTwoFactor {
		return
	}
	// Without an answer, the warnings stand.
	account, _ := r.Client.Account(ctx)
	if account.ServiceAccount {
		return
	}
	summary := "This plan may lock the provider's token out of " + plan.label()
	if endsUserTokens {
		diags.AddAttributeWarning(path.Root("user_tokens_enabled"), summary,
			"With user_tokens_enabled = false the organization refuses every user's token, and the provider's seems to be one. "+
				"The rest of this apply would fail, and so would each later plan, even one that turns the setting back on. "+
				"First give the provider a token of the owners team.")
	}
	if needsTwoFactor && !account.TwoFactor.Enabled {
		diags.AddAttributeWarning(path.Root("collaborator_auth_policy"), summary+" for want of two-factor authentication",
			"With "+twoFactorPolicy+" the organization refuses members who have no second factor, and the server reports none for the user "+
				"whose token this is. First turn on two-factor authentication for that user, or give the provider a token of the owners team.")
	}
}
