package team

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

func (r *teamResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	tfkit.PlanOrganization(req, resp, r.Client)
	deletes := teamKey.Plan(ctx, r.Client, req, resp)
	var prior teamModel
	if !req.State.Raw.IsNull() {
		prior, _ = tfkit.Load[teamModel](ctx, req.State, &resp.Diagnostics)
	}
	if deletes || len(resp.RequiresReplace) > 0 {
		r.planDeletion(ctx, prior, &resp.Diagnostics)
	}
	if req.Plan.Raw.IsNull() {
		return
	}
	config, ok := tfkit.Load[teamModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	if prior.isOwners() && tfkit.IsSet(config.Name) && !config.isOwners() {
		resp.Diagnostics.AddAttributeError(path.Root("name"), "The owners team cannot be renamed",
			`Set name = "owners". `+howToForget(teamType))
		return
	}
	plan := config.withDefaults(prior, &resp.Diagnostics)
	resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("visibility"), plan.Visibility)...)
	resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root(organizationAccess), plan.Access)...)
	if lost := lostRights(plan.Access, prior.Access); len(lost) > 0 && caller(ctx, r.Client).Principal.ID == prior.ID.ValueString() {
		resp.Diagnostics.AddAttributeWarning(path.Root(organizationAccess), "This plan takes rights from the provider's own token",
			"The provider uses a token of "+prior.label()+", which loses "+strings.Join(lost, ", ")+". "+mayLockOut)
	}
}

// withDefaults is called on the configuration. prior is zero for a create.
func (m teamModel) withDefaults(prior teamModel, diags *diag.Diagnostics) teamModel {
	isNew := prior.ID.IsNull()
	visibility, plan := types.StringValue(secret), planAccess
	switch {
	case prior.isOwners():
		visibility, plan = prior.Visibility, planOwnersAccess
	case isNew && m.isOwners():
		visibility, plan = types.StringUnknown(), planOwnersAccess
	case isNew && m.Name.IsUnknown(): // It may turn out to be the owners.
		visibility, plan = types.StringUnknown(), planUndecidedAccess
	}
	if m.Visibility.IsNull() {
		m.Visibility = visibility
	}
	if !m.Access.IsUnknown() {
		m.Access = plan(m.Access, prior.Access, diags)
	}
	return m
}

func planUndecidedAccess(configured, _ types.Object, _ *diag.Diagnostics) types.Object {
	return accessObject(func(r right) types.Bool {
		if value := switchOf(configured, r.name); !value.IsNull() {
			return value
		}
		return types.BoolUnknown()
	})
}

func (r *teamResource) planDeletion(ctx context.Context, team teamModel, diags *diag.Diagnostics) {
	if team.isOwners() {
		refuseToDeleteOwners(diags)
		return
	}
	account := caller(ctx, r.Client)
	roster, _ := r.Client.Teams().RecentRoster(ctx, team.ID.ValueString()) // It serves only a warning.
	at := slices.IndexFunc(roster.Members, func(m api.Member) bool { return isCaller(account, m) })
	switch {
	case account.Principal.ID == team.ID.ValueString() || at >= 0 && roster.Members[at].ServiceAccount:
		diags.AddWarning("This plan deletes the team whose token the provider uses",
			"Deleting "+team.label()+" revokes its tokens, so every request after that fails. Apply with another token.")
	case at >= 0:
		warnOfCallerLeaving(account, team.label(), diags)
	}
}

func refuseToDeleteOwners(diags *diag.Diagnostics) {
	diags.AddError("The owners team cannot be deleted", "It lasts as long as its organization. "+howToForget(teamType))
}
