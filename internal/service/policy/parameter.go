package policy

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type parameterResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure      = (*parameterResource)(nil)
	_ resource.ResourceWithIdentity       = (*parameterResource)(nil)
	_ resource.ResourceWithImportState    = (*parameterResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*parameterResource)(nil)
	_ resource.ResourceWithMoveState      = (*parameterResource)(nil)
	_ resource.ResourceWithValidateConfig = (*parameterResource)(nil)
)

var parameterKey = tfkit.NaturalKey{Noun: "policy set parameter", Arguments: []string{"policy_set_id", "key"}, Fixed: []string{"sensitive"}}

func (r *parameterResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	parameterKey.Plan(ctx, r.Client, req, resp)
	updating := tfkit.IsUpdate(req, resp)
	if !updating && !req.State.Raw.IsNull() {
		return
	}
	config, _ := tfkit.Load[parameterModel](ctx, req.Config, &resp.Diagnostics)
	plan, ok := tfkit.Load[parameterModel](ctx, resp.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	prior := parameterModel{Value: types.StringUnknown()}
	if updating {
		prior, _ = tfkit.Load[parameterModel](ctx, req.State, &resp.Diagnostics)
		planParameterReplacement(plan, prior, config, resp)
	}
	if config.Value.IsNull() && tfkit.IsSet(plan.ValueWOVersion) {
		plan.Value = types.StringNull()
	} else if config.Value.IsNull() && plan.ValueWOVersion.IsNull() {
		plan.Value = prior.Value
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, plan)...)
}

// planParameterReplacement replaces a sensitive parameter for the changes that the server refuses to make to one.
func planParameterReplacement(plan, prior, config parameterModel, resp *resource.ModifyPlanResponse) {
	for name, same := range map[string]bool{
		"policy_set_id": plan.PolicySetID.Equal(prior.PolicySetID),
		"key":           plan.Key.Equal(prior.Key) || !prior.Sensitive.ValueBool(),
		"sensitive":     plan.Sensitive.ValueBool() || !prior.Sensitive.ValueBool(),
	} {
		if same {
			continue
		}
		resp.RequiresReplace.Append(path.Root(name))
		if config.Value.IsNull() && config.ValueWO.IsNull() && !prior.Value.Equal(types.StringValue("")) {
			resp.Diagnostics.AddAttributeError(path.Root(name), "This change would erase the value of "+prior.label(),
				"A new or unknown "+name+" replaces the parameter, and the configuration has no value to give the new one. "+
					"Set value or value_wo, or leave "+name+" as the server has it.")
		}
	}
}

func (r *parameterResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	config, _ := tfkit.Load[parameterModel](ctx, req.Config, &resp.Diagnostics)
	plan, ok := tfkit.Load[parameterModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	ctx = config.hidingValue(ctx)
	setID, calls := plan.PolicySetID.ValueString(), r.Client.PolicySetParameters()
	tfkit.CreateOrAdopt(ctx, r.Client, parameterKey, req, resp, tfkit.Creation[parameterModel]{
		TypeName: parameterType, Label: plan.label(), ImportPrefix: setID + "/",
		Make: func() (parameterModel, error) {
			made, err := calls.Create(ctx, setID, plan.changeFrom(parameterModel{}, config))
			return plan.observed(made), err
		},
		Adopt: func(id string) (before, after parameterModel, err error) {
			found, err := calls.Get(ctx, setID, id)
			before = plan.observed(found)
			if before.ValueWOVersion = types.Int64Null(); found.Sensitive {
				before.Value = types.StringNull()
			}
			if change := plan.changeFrom(before, config); err == nil && !tfkit.IsEmpty(change) {
				found, err = calls.Update(ctx, setID, id, change)
			}
			return before, plan.observed(found), err
		},
	})
}

func (r *parameterResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[parameterModel](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	parameter, err := r.Client.PolicySetParameters().Refresh(ctx, state.PolicySetID.ValueString(), state.ID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(parameter), &resp.Diagnostics)
	}
}

func (r *parameterResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	config, _ := tfkit.Load[parameterModel](ctx, req.Config, &resp.Diagnostics)
	prior, _ := tfkit.Load[parameterModel](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[parameterModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	if change := plan.changeFrom(prior, config); !tfkit.IsEmpty(change) {
		ctx := config.hidingValue(prior.hidingValue(ctx))
		parameter, err := r.Client.PolicySetParameters().Update(ctx, prior.PolicySetID.ValueString(), prior.ID.ValueString(), change)
		if tfkit.Failed(&resp.Diagnostics, "update", prior.label(), err) {
			return
		}
		plan = plan.observed(parameter)
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, plan, &resp.Diagnostics)
	tfkit.SettleUpdate(ctx, req, resp, plan.label())
}

func (r *parameterResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	parameterKey.Delete(ctx, r.Client, req, resp, func() {
		if state, ok := tfkit.Load[parameterModel](ctx, req.State, &resp.Diagnostics); ok {
			err := r.Client.PolicySetParameters().Delete(ctx, state.PolicySetID.ValueString(), state.ID.ValueString())
			tfkit.Failed(&resp.Diagnostics, "delete", state.label(), err)
		}
	})
}

var parameterTakeover = tfkit.Takeover{
	TypeName:    parameterType,
	ImportForms: []string{"polset-ID/var-ID", "ORGANIZATION/POLICY_SET/KEY"},
	Move: tfkit.Move{
		From: "tfe_policy_set_parameter", Version: 0, Finish: finishParameterMove,
		Defaults: []tfkit.Default{{Argument: "value", Value: `""`, Unless: []string{"sensitive", "value_wo"}}},
	},
}

func (r *parameterResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	given, forms := tfkit.ImportID(req), parameterTakeover.ImportForms
	setID, id := tfkit.ImportIdentity(req, "policy_set_id"), given
	if parts, ok := tfkit.SplitImportID(given, 3); ok {
		var parameter api.PolicySetParameter
		set, err := r.Client.PolicySets().ByName(ctx, parts[0], parts[1])
		if err == nil {
			parameter, err = r.Client.PolicySetParameters().ByKey(ctx, set.ID, parts[2])
		}
		if tfkit.ImportFailed(resp, given, err, forms...) {
			return
		}
		setID, id = set.ID, parameter.ID
	} else if parts, ok := tfkit.SplitImportID(given, 2); ok {
		setID, id = parts[0], parts[1]
	}
	if !tfkit.IsID("polset-", setID) || !tfkit.IsID("var-", id) {
		tfkit.BadImportID(resp, given, forms...)
		return
	}
	tfkit.Imported(ctx, resp, map[string]string{"id": id, "policy_set_id": setID})
}

func (*parameterResource) MoveState(context.Context) []resource.StateMover {
	return parameterTakeover.Move.Movers()
}

func finishParameterMove(ctx context.Context, source tfkit.MovedState, resp *resource.MoveStateResponse) {
	m, ok := tfkit.Load[parameterModel](ctx, resp.TargetState, &resp.Diagnostics)
	if !ok {
		return
	}
	// A blank value is a value too, except where it only stands in for a write-only one.
	m.Value = types.StringPointerValue(tfkit.MovedValue[*string](source, "value"))
	if !m.ValueWOVersion.IsNull() {
		m.Value = types.StringNull()
	}
	tfkit.Save(ctx, &resp.TargetState, nil, m, &resp.Diagnostics)
}
