package runtask

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type taskResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure      = (*taskResource)(nil)
	_ resource.ResourceWithIdentity       = (*taskResource)(nil)
	_ resource.ResourceWithImportState    = (*taskResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*taskResource)(nil)
	_ resource.ResourceWithMoveState      = (*taskResource)(nil)
	_ resource.ResourceWithValidateConfig = (*taskResource)(nil)
)

var taskKey = tfkit.NaturalKey{Noun: "run task", Arguments: []string{"organization", "name"}}

type taskModel struct {
	ID               types.String `tfsdk:"id"`
	Organization     types.String `tfsdk:"organization"`
	Name             types.String `tfsdk:"name"`
	Description      types.String `tfsdk:"description"`
	URL              types.String `tfsdk:"url"`
	Category         types.String `tfsdk:"category"`
	Enabled          types.Bool   `tfsdk:"enabled"`
	AgentPoolID      types.String `tfsdk:"agent_pool_id"`
	HMACKey          types.String `tfsdk:"hmac_key"`
	HMACKeyWO        types.String `tfsdk:"hmac_key_wo"`
	HMACKeyWOVersion types.Int64  `tfsdk:"hmac_key_wo_version"`
	AdoptExisting    types.Bool   `tfsdk:"adopt_existing"`
}

func (*taskResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes := map[string]schema.Attribute{
		"id":           tfkit.StableString("ID of the task."),
		"organization": tfkit.OrganizationAttribute(),
		"name":         tfkit.RequiredString("Name, unique in the organization.", tfkit.Name()),
		"description":  tfkit.Text("What the task is for, in up to 300 characters.", stringvalidator.UTF8LengthAtMost(300)),
		"url": tfkit.RequiredString("Where the server sends the task's requests. It sends a test request first, "+
			"and saves nothing unless that is answered with 200.", tfkit.WebAddress()),
		"category": tfkit.Choice("Kind of task.", "task"),
		"enabled":  tfkit.Bool("Let runs call the task. If `false`, it stays attached but is skipped.", true),
		"agent_pool_id": tfkit.OptionalString("Pool whose agents forward the requests to a URL on a private network. Defaults to none.",
			tfkit.IDOrBlank("apool-")),
		"adopt_existing": tfkit.AdoptExisting("task of the same name"),
	}
	tfkit.AddSecretArgument(attributes, "hmac_key", "Key with which the server signs its requests, in `X-TFC-Task-Signature`. "+
		"The server never shows it, so an outside change goes unnoticed and an import has none. Removing it clears the key. Defaults to none.")
	resp.Schema = schema.Schema{
		MarkdownDescription: "A service of your own that runs can call, such as a security scanner. Attach it to a workspace with " +
			"`hcptf_workspace_run_task`, or to all with `hcptf_organization_run_task_global_settings`.",
		Attributes: attributes,
	}
}

func (*taskResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}

func (m taskModel) label() string { return tfkit.Label("run task", m.Name, m.ID) }

func (m taskModel) hmacKey() tfkit.SecretArgument {
	return tfkit.SecretArgument{Name: "hmac_key", Plain: m.HMACKey, WriteOnly: m.HMACKeyWO, Version: m.HMACKeyWOVersion}
}

func (m taskModel) observed(task api.RunTask) taskModel {
	m.ID, m.Organization = types.StringValue(task.ID), tfkit.SameName(m.Organization, task.Organization)
	m.Name, m.Description = types.StringValue(task.Name), types.StringValue(task.Description)
	m.URL, m.Category, m.Enabled = types.StringValue(task.URL), types.StringValue(task.Category), types.BoolValue(task.Enabled)
	m.AgentPoolID = tfkit.KeepBlank(m.AgentPoolID, task.AgentPoolID)
	return m
}

func (m taskModel) changeFrom(prior, config taskModel) api.RunTaskChange {
	return api.RunTaskChange{
		Name:        tfkit.ChangedString(m.Name, prior.Name),
		Description: tfkit.ChangedString(m.Description, prior.Description),
		URL:         tfkit.ChangedString(m.URL, prior.URL),
		Category:    tfkit.ChangedString(m.Category, prior.Category),
		Enabled:     tfkit.ChangedBool(m.Enabled, prior.Enabled),
		AgentPoolID: tfkit.ChangedString(m.AgentPoolID, prior.AgentPoolID),
		HMACKey:     config.hmacKey().ChangeFrom(prior.hmacKey()),
	}
}

func (*taskResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if config, ok := tfkit.Load[taskModel](ctx, req.Config, &resp.Diagnostics); ok {
		config.hmacKey().Validate(&resp.Diagnostics)
	}
}

func (r *taskResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	tfkit.PlanOrganization(req, resp, r.Client)
	taskKey.Plan(ctx, r.Client, req, resp)
}

func (r *taskResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	config, _ := tfkit.Load[taskModel](ctx, req.Config, &resp.Diagnostics)
	plan, ok := tfkit.Load[taskModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	tasks, organization := r.Client.RunTasks(), plan.Organization.ValueString()
	tfkit.CreateOrAdopt(ctx, r.Client, taskKey, req, resp, tfkit.Creation[taskModel]{
		TypeName: taskType, Label: plan.label(),
		Make: func() (taskModel, error) {
			task, err := tasks.Create(ctx, organization, plan.changeFrom(taskModel{}, config))
			return plan.observed(task), err
		},
		Adopt: func(id string) (before, after taskModel, err error) {
			task, err := tasks.Get(ctx, id)
			before = plan.observed(task)
			before.HMACKey, before.HMACKeyWOVersion = types.StringNull(), types.Int64Null() // What the server does not show has to be sent.
			if change := plan.changeFrom(before, config); err == nil && !tfkit.IsEmpty(change) {
				task, err = tasks.Update(ctx, organization, id, change)
			}
			return before, plan.observed(task), err
		},
	})
}

func (r *taskResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[taskModel](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	task, err := r.Client.RunTasks().Refresh(ctx, state.Organization.ValueString(), state.ID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(task), &resp.Diagnostics)
	}
}

func (r *taskResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	config, _ := tfkit.Load[taskModel](ctx, req.Config, &resp.Diagnostics)
	prior, _ := tfkit.Load[taskModel](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[taskModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	if change := plan.changeFrom(prior, config); !tfkit.IsEmpty(change) {
		task, err := r.Client.RunTasks().Update(ctx, prior.Organization.ValueString(), prior.ID.ValueString(), change)
		if tfkit.Failed(&resp.Diagnostics, "update", prior.label(), err) {
			return
		}
		plan = plan.observed(task)
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, plan, &resp.Diagnostics)
	tfkit.SettleUpdate(ctx, req, resp, prior.label())
}

func (r *taskResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	taskKey.Delete(ctx, r.Client, req, resp, func() {
		if state, ok := tfkit.Load[taskModel](ctx, req.State, &resp.Diagnostics); ok {
			tfkit.Failed(&resp.Diagnostics, "delete", state.label(),
				r.Client.RunTasks().Delete(ctx, state.Organization.ValueString(), state.ID.ValueString()))
		}
	})
}

var taskTakeover = tfkit.Takeover{
	TypeName:    taskType,
	ImportForms: []string{"task-ID", "ORGANIZATION/TASK"},
	Move:        tfkit.Move{From: "tfe_organization_run_task", Version: 0},
}

func (r *taskResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	tfkit.ImportByIDOrName(ctx, req, resp, "task-", taskTakeover.ImportForms, func(organization, name string) (string, error) {
		task, err := r.Client.RunTasks().ByName(ctx, organization, name)
		return task.ID, err
	})
}

func (*taskResource) MoveState(context.Context) []resource.StateMover {
	return taskTakeover.Move.Movers()
}
