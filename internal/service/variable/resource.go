package variable

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type variableResource struct {
	tfkit.Resource[*api.Client]
	tfkit.Steady
}

var (
	_ resource.ResourceWithConfigure      = (*variableResource)(nil)
	_ resource.ResourceWithIdentity       = (*variableResource)(nil)
	_ resource.ResourceWithImportState    = (*variableResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*variableResource)(nil)
	_ resource.ResourceWithMoveState      = (*variableResource)(nil)
	_ resource.ResourceWithValidateConfig = (*variableResource)(nil)
	_ tfkit.StateCompleter                = (*variableResource)(nil)
	_ tfkit.SteadyResource                = (*variableResource)(nil)
)

var key = tfkit.NaturalKey{
	Noun: "variable", Arguments: []string{"workspace_id", "variable_set_id", "category", "key"}, Fixed: []string{"sensitive", "hcl"},
}

func (r *variableResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	config, _ := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	ctx = config.hidingValue(ctx)
	tfkit.CreateOrAdopt(ctx, r.Client, key, req, resp, tfkit.Creation[model]{
		TypeName: typeName, Label: plan.label(), ImportPrefix: plan.ownerID() + "/",
		Make: func() (model, error) {
			variable, err := r.Client.Variables().Create(ctx, plan.owner(), plan.changeFrom(model{}, config))
			return plan.observed(variable), err
		},
		Adopt: func(id string) (before, after model, err error) {
			variable, err := r.Client.Variables().Get(ctx, plan.owner(), id)
			before = plan.observed(variable).withoutHiddenValue()
			if change := plan.changeFrom(before, config); err == nil && !tfkit.IsEmpty(change) {
				variable, err = r.update(ctx, before, change)
			}
			return before, plan.observed(variable), err
		},
	})
}

func (r *variableResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	variable, err := r.Client.Variables().Refresh(ctx, state.owner(), state.ID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.refreshed(variable), &resp.Diagnostics)
	}
}

func (r *variableResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	config, _ := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	prior, _ := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	if change := plan.changeFrom(prior, config); !tfkit.IsEmpty(change) {
		ctx := config.hidingValue(prior.hidingValue(ctx))
		edited, err := r.wouldMaskEdit(ctx, prior, plan, change)
		if tfkit.Failed(&resp.Diagnostics, "read", prior.label(), err) {
			return
		}
		variable, err := r.update(ctx, prior, change)
		if tfkit.Failed(&resp.Diagnostics, "update", prior.label(), err) {
			return
		}
		if plan = plan.observed(variable); affectsRuns(change) {
			plan.ValueID = prior.nextValueID(variable)
		}
		if edited {
			plan.VersionID = prior.VersionID // So that the next refresh still finds the edit.
		}
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, plan, &resp.Diagnostics)
	tfkit.SettleUpdate(ctx, req, resp, plan.label())
}

// wouldMaskEdit reports whether a hidden value that change leaves alone may have been edited since
// the last refresh. The version is the only sign of that, and any write replaces it.
func (r *variableResource) wouldMaskEdit(ctx context.Context, prior, plan model, change api.VariableChange) (bool, error) {
	if change.Value != nil || !plan.hidesValue() {
		return false, nil
	}
	current, err := r.Client.Variables().Get(ctx, prior.owner(), prior.ID.ValueString())
	return prior.editedSince(current), err
}

func (r *variableResource) update(ctx context.Context, prior model, change api.VariableChange) (api.Variable, error) {
	variable, err := r.Client.Variables().Update(ctx, prior.owner(), prior.ID.ValueString(), change)
	change.Value = nil
	if (errors.Is(err, api.ErrInvalid) || errors.Is(err, api.ErrServer)) && prior.Sensitive.ValueBool() && !tfkit.IsEmpty(change) {
		err = fmt.Errorf("%w.\n\nThe variable is sensitive, and this server may let only its value change. "+
			"Leave its other settings as they are, or set its value and replace it (-replace)", err)
	}
	return variable, err
}

func (r *variableResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	key.Delete(ctx, r.Client, req, resp, func() {
		if state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics); ok {
			tfkit.Failed(&resp.Diagnostics, "delete", state.label(), r.Client.Variables().Delete(ctx, state.owner(), state.ID.ValueString()))
		}
	})
}
