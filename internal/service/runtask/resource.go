package runtask

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listdefault"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type attachmentResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure   = (*attachmentResource)(nil)
	_ resource.ResourceWithIdentity    = (*attachmentResource)(nil)
	_ resource.ResourceWithImportState = (*attachmentResource)(nil)
	_ resource.ResourceWithModifyPlan  = (*attachmentResource)(nil)
	_ resource.ResourceWithMoveState   = (*attachmentResource)(nil)
)

var key = tfkit.NaturalKey{Noun: "run task attachment", Arguments: []string{"workspace_id", "task_id"}}

type attachmentModel struct {
	ID               types.String `tfsdk:"id"`
	WorkspaceID      types.String `tfsdk:"workspace_id"`
	TaskID           types.String `tfsdk:"task_id"`
	EnforcementLevel types.String `tfsdk:"enforcement_level"`
	Stages           types.List   `tfsdk:"stages"`
	AdoptExisting    types.Bool   `tfsdk:"adopt_existing"`
}

func (*attachmentResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Makes the runs of a workspace call one of the organization's run tasks.",
		Attributes: map[string]schema.Attribute{
			"id":                tfkit.StableString("ID of the attachment."),
			"workspace_id":      tfkit.Replacing(tfkit.RequiredString("ID of the workspace.", tfkit.ID("ws-"))),
			"task_id":           tfkit.Replacing(tfkit.RequiredString("ID of the run task.", tfkit.ID("task-"))),
			"enforcement_level": enforcementLevel(),
			"adopt_existing":    tfkit.AdoptExisting("attachment of the same task"),
			"stages": schema.ListAttribute{
				Optional: true, Computed: true, ElementType: types.StringType,
				Default:             listdefault.StaticValue(tfkit.StringList([]string{"post_plan"})),
				MarkdownDescription: stagesDescription + " Defaults to `[\"post_plan\"]`.",
				Validators:          stagesValidators(),
			},
		},
	}
}

func (*attachmentResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema("workspace_id")
}

func (m attachmentModel) label() string {
	return "run task " + cmp.Or(m.TaskID.ValueString(), m.ID.ValueString()) + " of " + m.WorkspaceID.ValueString()
}

// hasStages ignores their order, which means nothing and which a server need not keep.
func (m attachmentModel) hasStages(stages []string) bool {
	return tfkit.StringSet(tfkit.Strings(m.Stages)).Equal(tfkit.StringSet(stages))
}

func (m attachmentModel) observed(task api.WorkspaceTask) attachmentModel {
	m.ID, m.TaskID = types.StringValue(task.ID), tfkit.SameName(m.TaskID, task.TaskID)
	m.EnforcementLevel = types.StringValue(task.EnforcementLevel)
	if !m.hasStages(task.Stages) {
		m.Stages = tfkit.StringList(task.Stages)
	}
	return m
}

func (m attachmentModel) changeFrom(prior attachmentModel) (change api.WorkspaceTaskSettings) {
	if stages := tfkit.Strings(m.Stages); !prior.hasStages(stages) {
		change.Stages = stages
	}
	if !m.EnforcementLevel.Equal(prior.EnforcementLevel) {
		change.EnforcementLevel = m.EnforcementLevel.ValueString()
	}
	return change
}

func (r *attachmentResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	key.Plan(ctx, r.Client, req, resp)
}

func (r *attachmentResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[attachmentModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	workspaceID := plan.WorkspaceID.ValueString()
	tfkit.CreateOrAdopt(ctx, r.Client, key, req, resp, tfkit.Creation[attachmentModel]{
		TypeName: r.TypeName, Label: plan.label(), ImportPrefix: workspaceID + "/",
		Make: func() (attachmentModel, error) {
			task, err := r.Client.WorkspaceTasks().Create(ctx, workspaceID, plan.TaskID.ValueString(), plan.changeFrom(attachmentModel{}))
			return plan.observed(task), err
		},
		Adopt: func(id string) (before, after attachmentModel, err error) {
			task, err := r.Client.WorkspaceTasks().Get(ctx, workspaceID, id)
			before = plan.observed(task)
			if change := plan.changeFrom(before); err == nil && !tfkit.IsEmpty(change) {
				task, err = r.Client.WorkspaceTasks().Update(ctx, workspaceID, id, change)
			}
			return before, plan.observed(task), err
		},
	})
}

func (r *attachmentResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[attachmentModel](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	task, err := r.Client.WorkspaceTasks().Refresh(ctx, state.WorkspaceID.ValueString(), state.TaskID.ValueString(), state.ID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(task), &resp.Diagnostics)
	}
}

func (r *attachmentResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, _ := tfkit.Load[attachmentModel](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[attachmentModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	if change := plan.changeFrom(prior); !tfkit.IsEmpty(change) {
		task, err := r.Client.WorkspaceTasks().Update(ctx, prior.WorkspaceID.ValueString(), prior.ID.ValueString(), change)
		if tfkit.Failed(&resp.Diagnostics, "update", prior.label(), err) {
			return
		}
		plan = plan.observed(task)
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, plan, &resp.Diagnostics)
	tfkit.SettleUpdate(ctx, req, resp, prior.label())
}

func (r *attachmentResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	key.Delete(ctx, r.Client, req, resp, func() {
		if state, ok := tfkit.Load[attachmentModel](ctx, req.State, &resp.Diagnostics); ok {
			tfkit.Failed(&resp.Diagnostics, "detach", state.label(),
				r.Client.WorkspaceTasks().Delete(ctx, state.WorkspaceID.ValueString(), state.ID.ValueString()))
		}
	})
}

var takeover = tfkit.Takeover{
	TypeName:    typeName,
	ImportForms: []string{"ws-ID/wstask-ID", "ORGANIZATION/WORKSPACE/TASK"},
	Move: tfkit.Move{
		From: "tfe_workspace_run_task", Version: 1, Defaults: tfkit.KeptOnServer("stages"),
		Renames: []tfkit.Rename{
			{From: "stage", To: "stages", Note: "It is a list, such as `[\"pre_plan\"]`."},
		},
	},
}

func (r *attachmentResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	given := tfkit.ImportID(req)
	workspaceID, id := tfkit.ImportIdentity(req, "workspace_id"), given
	if parts, ok := tfkit.SplitImportID(given, 3); ok {
		var err error
		if workspaceID, id, err = r.find(ctx, parts[0], parts[1], parts[2]); tfkit.ImportFailed(resp, given, err, takeover.ImportForms...) {
			return
		}
	} else if parts, ok := tfkit.SplitImportID(given, 2); ok {
		workspaceID, id = parts[0], parts[1]
	}
	if !tfkit.IsID("ws-", workspaceID) || !tfkit.IsID("wstask-", id) {
		tfkit.BadImportID(resp, given, takeover.ImportForms...)
		return
	}
	tfkit.Imported(ctx, resp, map[string]string{"id": id, "workspace_id": workspaceID})
}

func (r *attachmentResource) find(ctx context.Context, organization, workspace, taskName string) (workspaceID, id string, err error) {
	if workspaceID, err = r.Client.Workspaces().ID(ctx, organization, workspace); err != nil {
		return "", "", err
	}
	task, err := r.Client.RunTasks().ByName(ctx, organization, taskName)
	if err != nil {
		return "", "", err
	}
	attached, err := r.Client.WorkspaceTasks().OfTask(ctx, workspaceID, task.ID)
	if len(attached) == 0 {
		return "", "", cmp.Or(err, fmt.Errorf("the run task %q is not attached to the workspace %q", taskName, workspace))
	}
	return workspaceID, attached[0].ID, nil
}

func (*attachmentResource) MoveState(context.Context) []resource.StateMover {
	return takeover.Move.Movers()
}
