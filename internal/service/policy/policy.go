package policy

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type policyResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure      = (*policyResource)(nil)
	_ resource.ResourceWithIdentity       = (*policyResource)(nil)
	_ resource.ResourceWithImportState    = (*policyResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*policyResource)(nil)
	_ resource.ResourceWithMoveState      = (*policyResource)(nil)
	_ resource.ResourceWithValidateConfig = (*policyResource)(nil)
)

var policyKey = tfkit.NaturalKey{Noun: "policy", Arguments: []string{"organization", "name"}, Fixed: []string{"kind"}}

func (r *policyResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	tfkit.PlanOrganization(req, resp, r.Client)
	policyKey.Plan(ctx, r.Client, req, resp)
	if req.Plan.Raw.IsNull() {
		return
	}
	config, _ := tfkit.Load[policyModel](ctx, req.Config, &resp.Diagnostics)
	plan, ok := tfkit.Load[policyModel](ctx, resp.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	if config.EnforceMode.IsNull() {
		plan.EnforceMode = types.StringUnknown()
		if modes := enforceModes[plan.Kind.ValueString()]; modes != nil {
			plan.EnforceMode = types.StringValue(modes[0])
		}
	}
	if !req.State.Raw.IsNull() {
		// Checkouts on Windows and on Linux must not keep undoing each other.
		if prior, _ := tfkit.Load[policyModel](ctx, req.State, &resp.Diagnostics); sameText(plan.Policy, prior.Policy) {
			plan.Policy = prior.Policy
		}
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, plan)...)
}

func (r *policyResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[policyModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	var seen sighting
	tfkit.CreateOrAdopt(ctx, r.Client, policyKey, req, resp, tfkit.Creation[policyModel]{
		TypeName: policyType, Label: plan.label(),
		Make: func() (policyModel, error) {
			made, err := r.Client.Policies().Create(ctx, plan.Organization.ValueString(), plan.Name.ValueString(), plan.Kind.ValueString(),
				plan.changeFrom(policyModel{}))
			if err != nil {
				return policyModel{}, err
			}
			return r.finish(ctx, plan, plan.observed(made).withText(""), made, &seen)
		},
		Adopt: func(id string) (before, after policyModel, err error) {
			found, err := r.Client.Policies().Get(ctx, id)
			if err != nil {
				return before, after, err
			}
			if found.Kind != plan.Kind.ValueString() {
				return before, after, fmt.Errorf("%s is of kind %q, which cannot change. Delete it, or choose another name", id, found.Kind)
			}
			text, err := seen.download(ctx, r.Client, found)
			if before = plan.observed(found).withText(text); err == nil {
				after, err = r.update(ctx, plan, before, &seen)
			}
			return before, after, err
		},
	})
	seen.save(ctx, resp.Private, &resp.Diagnostics)
}

func (r *policyResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[policyModel](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	seen, text := loadSighting(ctx, req.Private), state.Policy.ValueString()
	current, err := r.Client.Policies().Refresh(ctx, state.Organization.ValueString(), state.ID.ValueString())
	if err == nil && (!r.Client.Policies().MaySkipText() || !seen.shows(current, state.Policy)) {
		text, err = seen.download(ctx, r.Client, current)
	}
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(current).withText(text), &resp.Diagnostics)
		seen.save(ctx, resp.Private, &resp.Diagnostics)
	}
}

func (r *policyResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, _ := tfkit.Load[policyModel](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[policyModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	seen := loadSighting(ctx, req.Private)
	result, err := r.update(ctx, plan, prior, &seen)
	if tfkit.Failed(&resp.Diagnostics, "update", prior.label(), err) {
		return
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, result, &resp.Diagnostics)
	seen.save(ctx, resp.Private, &resp.Diagnostics)
	tfkit.SettleUpdate(ctx, req, resp, plan.label())
}

// update makes the policy that prior describes match plan, and returns it.
func (r *policyResource) update(ctx context.Context, plan, prior policyModel, seen *sighting) (_ policyModel, err error) {
	var current api.Policy
	switch change := plan.changeFrom(prior); {
	case !tfkit.IsEmpty(change):
		current, err = r.Client.Policies().Update(ctx, prior.ID.ValueString(), change)
	case !sameText(plan.Policy, prior.Policy):
		current, err = r.Client.Policies().Get(ctx, prior.ID.ValueString())
	default:
		plan.ID = prior.ID
		return plan, nil
	}
	if err != nil {
		return prior, err
	}
	return r.finish(ctx, plan, prior, current, seen)
}

// finish uploads the text if it differs, and reads back what the server kept. After an error it returns prior.
func (r *policyResource) finish(
	ctx context.Context, plan, prior policyModel, current api.Policy, seen *sighting,
) (_ policyModel, err error) {
	if !sameText(plan.Policy, prior.Policy) {
		if current, err = seen.upload(ctx, r.Client, current, plan.Policy.ValueString()); err != nil {
			return prior, err
		}
	}
	text, err := seen.download(ctx, r.Client, current)
	if err != nil {
		return prior, err
	}
	return plan.observed(current).withText(text), nil
}

func (r *policyResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	policyKey.Delete(ctx, r.Client, req, resp, func() {
		if state, ok := tfkit.Load[policyModel](ctx, req.State, &resp.Diagnostics); ok {
			err := r.Client.Policies().Delete(ctx, state.Organization.ValueString(), state.ID.ValueString())
			tfkit.Failed(&resp.Diagnostics, "delete", state.label(), err)
		}
	})
}

var policyTakeover = tfkit.Takeover{
	TypeName:    policyType,
	ImportForms: []string{"pol-ID", "ORGANIZATION/pol-ID", "ORGANIZATION/NAME"},
	Move:        tfkit.Move{From: "tfe_policy", Version: 0, Defaults: tfkit.KeptOnServer("enforce_mode")},
}

func (r *policyResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	tfkit.ImportByIDOrName(ctx, req, resp, "pol-", policyTakeover.ImportForms, func(organization, nameOrID string) (string, error) {
		if isGeneratedID("pol-", nameOrID) {
			return nameOrID, nil
		}
		found, err := r.Client.Policies().ByName(ctx, organization, nameOrID)
		return found.ID, err
	})
}

func (*policyResource) MoveState(context.Context) []resource.StateMover {
	return policyTakeover.Move.Movers()
}
