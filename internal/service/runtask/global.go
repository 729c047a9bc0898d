package runtask

import (
	"cmp"
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type globalResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure   = (*globalResource)(nil)
	_ resource.ResourceWithIdentity    = (*globalResource)(nil)
	_ resource.ResourceWithImportState = (*globalResource)(nil)
	_ resource.ResourceWithModifyPlan  = (*globalResource)(nil)
	_ resource.ResourceWithMoveState   = (*globalResource)(nil)
)

// globalSuffix keeps the settings' ID apart from the task's. With one ID, the ledger would take deleting one for a move to the other.
const globalSuffix = "_global"

var globalKey = tfkit.NaturalKey{Noun: "global run task", Arguments: []string{"task_id"}}

type globalModel struct {
	ID               types.String `tfsdk:"id"`
	TaskID           types.String `tfsdk:"task_id"`
	Enabled          types.Bool   `tfsdk:"enabled"`
	EnforcementLevel types.String `tfsdk:"enforcement_level"`
	Stages           types.List   `tfsdk:"stages"`
	AdoptExisting    types.Bool   `tfsdk:"adopt_existing"`
}

func (*globalResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Makes the runs of every workspace in the organization call a run task. " +
			"Destroying it switches that off, and keeps the task. The organization's plan must include global run tasks.",
		Attributes: map[string]schema.Attribute{
			"id":                tfkit.StableString("`task_id`, followed by `_global`."),
			"task_id":           tfkit.Replacing(tfkit.RequiredString("ID of the run task.", tfkit.ID("task-"))),
			"enabled":           tfkit.Bool("Apply the task to every workspace. If `false`, it runs only where it is attached.", true),
			"enforcement_level": enforcementLevel(),
			"stages": schema.ListAttribute{
				Required: true, ElementType: types.StringType, MarkdownDescription: stagesDescription, Validators: stagesValidators(),
			},
			"adopt_existing": tfkit.AdoptExisting("global setting of the task that is switched on"),
		},
	}
}

func (*globalResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{
		"task_id": identityschema.StringAttribute{RequiredForImport: true, Description: "ID of the run task."},
	}
}

func (m globalModel) taskID() string { return m.TaskID.ValueString() }

func (m globalModel) label() string { return "the global setting of run task " + m.taskID() }

func (m globalModel) settings() api.GlobalTaskSettings {
	return api.GlobalTaskSettings{
		Enabled: m.Enabled.ValueBool(), EnforcementLevel: m.EnforcementLevel.ValueString(), Stages: tfkit.Strings(m.Stages),
	}
}

func (m globalModel) observed(settings api.GlobalTaskSettings) globalModel {
	m.ID = types.StringValue(m.taskID() + globalSuffix)
	m.Enabled, m.EnforcementLevel = types.BoolValue(settings.Enabled), types.StringValue(settings.EnforcementLevel)
	if !settings.HasStages(tfkit.Strings(m.Stages)) {
		m.Stages = tfkit.StringList(settings.Stages)
	}
	return m
}

func (r *globalResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	globalKey.Plan(ctx, r.Client, req, resp)
}

func (r *globalResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[globalModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	var current api.GlobalTask
	set := func() (globalModel, error) {
		settings, err := r.Client.GlobalTasks().Set(ctx, current, plan.settings())
		if err != nil {
			return globalModel{}, err
		}
		return plan.observed(settings), nil
	}
	tfkit.CreateOrAdopt(ctx, r.Client, globalKey, req, resp, tfkit.Creation[globalModel]{
		TypeName: globalType, Label: plan.label(),
		Make: func() (_ globalModel, err error) {
			if current, err = r.Client.GlobalTasks().Get(ctx, plan.taskID()); err != nil {
				return globalModel{}, err
			}
			// Every task has settings. Only those that are on have an owner, whose enforcement this could weaken.
			if current.Enabled {
				return globalModel{}, &api.ExistsError{ID: plan.taskID() + globalSuffix}
			}
			return set()
		},
		Adopt: func(string) (before, after globalModel, err error) {
			after, err = set()
			return plan.observed(current.GlobalTaskSettings), after, err
		},
	})
}

func (r *globalResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[globalModel](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	current, err := r.Client.GlobalTasks().Refresh(ctx, state.taskID())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(current.GlobalTaskSettings), &resp.Diagnostics)
	}
}

func (r *globalResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	plan, ok := tfkit.Load[globalModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	current, err := r.Client.GlobalTasks().Get(ctx, plan.taskID())
	if tfkit.Failed(&resp.Diagnostics, "read", plan.label(), err) {
		return
	}
	settings, err := r.Client.GlobalTasks().Set(ctx, current, plan.settings())
	if !tfkit.Failed(&resp.Diagnostics, "update", plan.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, plan.observed(settings), &resp.Diagnostics)
		tfkit.SettleUpdate(ctx, req, resp, plan.label())
	}
}

func (r *globalResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	globalKey.Delete(ctx, r.Client, req, resp, func() {
		if state, ok := tfkit.Load[globalModel](ctx, req.State, &resp.Diagnostics); ok {
			tfkit.Failed(&resp.Diagnostics, "switch off", state.label(), r.Client.GlobalTasks().Disable(ctx, state.taskID()))
		}
	})
}

var globalTakeover = tfkit.Takeover{
	TypeName:    globalType,
	ImportForms: taskTakeover.ImportForms,
	Move: tfkit.Move{
		From: "tfe_organization_run_task_global_settings", Version: 0,
		Finish: func(ctx context.Context, source tfkit.MovedState, resp *resource.MoveStateResponse) {
			resp.Diagnostics.Append(resp.TargetState.SetAttribute(ctx, path.Root("id"), tfkit.MovedValue[string](source, "id")+globalSuffix)...)
		},
	},
}

func (r *globalResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	given := cmp.Or(strings.TrimSpace(req.ID), tfkit.ImportIdentity(req, "task_id"))
	id := strings.TrimSuffix(given, globalSuffix)
	if parts, ok := tfkit.SplitImportID(given, 2); ok {
		task, err := r.Client.RunTasks().ByName(ctx, parts[0], parts[1])
		if tfkit.ImportFailed(resp, given, err, globalTakeover.ImportForms...) {
			return
		}
		id = task.ID
	} else if !tfkit.IsID("task-", id) {
		tfkit.BadImportID(resp, given, globalTakeover.ImportForms...)
		return
	}
	tfkit.Imported(ctx, resp, map[string]string{"id": id + globalSuffix, "task_id": id})
}

func (*globalResource) MoveState(context.Context) []resource.StateMover {
	return globalTakeover.Move.Movers()
}
