package variable

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

func (*variableResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	m, ok := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	refuse := func(conflict bool, name, detail string) {
		if conflict {
			resp.Diagnostics.AddAttributeError(path.Root(name), "Invalid "+name, detail)
		}
	}
	refuse(m.WorkspaceID.IsNull() && m.VariableSetID.IsNull() || tfkit.IsSet(m.WorkspaceID) && tfkit.IsSet(m.VariableSetID),
		"workspace_id", "Set exactly one of workspace_id and variable_set_id.")
	refuse(tfkit.IsSet(m.Value) && tfkit.IsSet(m.ValueWO), "value_wo", "Set only one of value and value_wo.")
	refuse(tfkit.IsSet(m.ValueWO) && m.ValueWOVersion.IsNull(), "value_wo",
		"value_wo needs value_wo_version, whose changes say when to send the value again.")
	refuse(tfkit.IsSet(m.ValueWOVersion) && m.ValueWO.IsNull(), "value_wo_version", "value_wo_version needs value_wo.")
}

func (r *variableResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	key.Plan(ctx, r.Client, req, resp)
	updating := tfkit.IsUpdate(req, resp)
	if !updating && !req.State.Raw.IsNull() {
		return
	}
	config, _ := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, resp.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	prior := model{Value: types.StringUnknown()}
	if updating {
		if prior, ok = tfkit.Load[model](ctx, req.State, &resp.Diagnostics); !ok {
			return
		}
	}

	if config.Value.IsNull() && tfkit.IsSet(plan.ValueWOVersion) {
		plan.Value = types.StringNull()
	} else if config.Value.IsNull() && plan.ValueWOVersion.IsNull() {
		plan.Value = prior.Value
	}
	if plan.Sensitive.ValueBool() {
		plan.ReadableValue = types.StringNull()
	} else if !plan.Sensitive.IsUnknown() {
		plan.ReadableValue = plan.Value
	}

	if updating {
		change := plan.changeFrom(prior, config)
		if tfkit.FullyKnown(plan.written()...) && tfkit.IsEmpty(change) {
			plan.VersionID = prior.VersionID
		}
		if tfkit.FullyKnown(plan.Key, plan.Category, plan.HCL, plan.Value, plan.ValueWOVersion) && !affectsRuns(change) {
			plan.ValueID = prior.ValueID
		}
		planReplacement(plan, prior, config, resp)
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, plan)...)
}

// written is the arguments that the server stores.
func (m model) written() []attr.Value {
	return []attr.Value{m.Key, m.Category, m.Description, m.HCL, m.Sensitive, m.Value, m.ValueWOVersion}
}

// planReplacement replaces a sensitive variable for the changes that servers refuse to make to one.
func planReplacement(plan, prior, config model, resp *resource.ModifyPlanResponse) {
	for name, same := range map[string]bool{
		"workspace_id":    plan.WorkspaceID.Equal(prior.WorkspaceID),
		"variable_set_id": plan.VariableSetID.Equal(prior.VariableSetID),
		"key":             plan.Key.Equal(prior.Key) || !prior.Sensitive.ValueBool(),
		"category":        plan.Category.Equal(prior.Category) || !prior.Sensitive.ValueBool(),
		"hcl":             plan.HCL.Equal(prior.HCL) || !prior.Sensitive.ValueBool(),
		"sensitive":       plan.Sensitive.ValueBool() || !prior.Sensitive.ValueBool(),
	} {
		if same {
			continue
		}
		resp.RequiresReplace.Append(path.Root(name))
		if config.Value.IsNull() && config.ValueWO.IsNull() && !prior.Value.Equal(types.StringValue("")) {
			resp.Diagnostics.AddAttributeError(path.Root(name), "This change would erase the value of "+prior.label(),
				"A new or unknown "+name+" replaces the variable, and the configuration has no value to give the new one. "+
					"Set value or value_wo, or leave "+name+" as the server has it.")
		}
	}
}
