package runtrigger

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type triggerResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure      = (*triggerResource)(nil)
	_ resource.ResourceWithIdentity       = (*triggerResource)(nil)
	_ resource.ResourceWithImportState    = (*triggerResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*triggerResource)(nil)
	_ resource.ResourceWithMoveState      = (*triggerResource)(nil)
	_ resource.ResourceWithValidateConfig = (*triggerResource)(nil)
)

var key = tfkit.NaturalKey{Noun: "run trigger", Arguments: []string{"sourceable_id", "workspace_id"}}

type model struct {
	ID            types.String `tfsdk:"id"`
	WorkspaceID   types.String `tfsdk:"workspace_id"`
	SourceableID  types.String `tfsdk:"sourceable_id"`
	AdoptExisting types.Bool   `tfsdk:"adopt_existing"`
}

func (*triggerResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Queues a run in a workspace after each successful apply in another. Duplicates and cycles are refused.",
		Attributes: map[string]schema.Attribute{
			"id":             tfkit.StableString("ID of the trigger."),
			"workspace_id":   tfkit.Replacing(tfkit.RequiredString("ID of the workspace in which runs are queued.", tfkit.ID("ws-"))),
			"sourceable_id":  tfkit.Replacing(tfkit.RequiredString("ID of the workspace whose applies queue them.", tfkit.ID("ws-"))),
			"adopt_existing": tfkit.AdoptExisting("trigger between the same workspaces"),
		},
	}
}

func (*triggerResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}

func (m model) label() string {
	if m.WorkspaceID.IsNull() {
		return "run trigger " + m.ID.ValueString()
	}
	return "the run trigger from " + m.SourceableID.ValueString() + " to " + m.WorkspaceID.ValueString()
}

func (m model) observed(trigger api.RunTrigger) model {
	m.ID, m.WorkspaceID, m.SourceableID = types.StringValue(trigger.ID), types.StringValue(trigger.WorkspaceID),
		types.StringValue(trigger.SourceID)
	return m
}

func (*triggerResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if m, ok := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics); ok && tfkit.IsSet(m.WorkspaceID) &&
		m.WorkspaceID.Equal(m.SourceableID) {
		resp.Diagnostics.AddAttributeError(path.Root("sourceable_id"), "Invalid sourceable_id",
			"A workspace cannot trigger itself. Name another workspace.")
	}
}

func (r *triggerResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	key.Plan(ctx, r.Client, req, resp)
}

func (r *triggerResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	tfkit.CreateOrAdopt(ctx, r.Client, key, req, resp, tfkit.Creation[model]{
		TypeName: typeName, Label: plan.label(),
		Make: func() (model, error) {
			trigger, err := r.Client.RunTriggers().Create(ctx, plan.WorkspaceID.ValueString(), plan.SourceableID.ValueString())
			return plan.observed(trigger), err
		},
		Adopt: func(id string) (before, after model, err error) {
			after = plan
			after.ID = types.StringValue(id)
			return after, after, nil
		},
	})
}

func (r *triggerResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	workspaceID, sourceID := state.WorkspaceID.ValueString(), state.SourceableID.ValueString()
	trigger, err := r.Client.RunTriggers().Refresh(ctx, workspaceID, sourceID, state.ID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(trigger), &resp.Diagnostics)
	}
}

// Update only records adopt_existing.
func (*triggerResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	tfkit.SavePlan(ctx, req, resp)
}

func (r *triggerResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	key.Delete(ctx, r.Client, req, resp, func() {
		if state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics); ok {
			tfkit.Failed(&resp.Diagnostics, "delete", state.label(),
				r.Client.RunTriggers().Delete(ctx, state.WorkspaceID.ValueString(), state.ID.ValueString()))
		}
	})
}

var takeover = tfkit.Takeover{
	TypeName:    typeName,
	ImportForms: []string{"rt-ID"},
	Move:        tfkit.Move{From: "tfe_run_trigger", Version: 0},
}

func (*triggerResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	if id := tfkit.ImportID(req); tfkit.IsID("rt-", id) {
		tfkit.Imported(ctx, resp, map[string]string{"id": id})
	} else {
		tfkit.BadImportID(resp, id, takeover.ImportForms...)
	}
}

func (*triggerResource) MoveState(context.Context) []resource.StateMover {
	return takeover.Move.Movers()
}
