package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type poolResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure   = (*poolResource)(nil)
	_ resource.ResourceWithIdentity    = (*poolResource)(nil)
	_ resource.ResourceWithImportState = (*poolResource)(nil)
	_ resource.ResourceWithModifyPlan  = (*poolResource)(nil)
	_ resource.ResourceWithMoveState   = (*poolResource)(nil)
)

var poolKey = tfkit.NaturalKey{Noun: "agent pool", Arguments: []string{"organization", "name"}}

type poolModel struct {
	ID                   types.String `tfsdk:"id"`
	Organization         types.String `tfsdk:"organization"`
	Name                 types.String `tfsdk:"name"`
	OrganizationScoped   types.Bool   `tfsdk:"organization_scoped"`
	AllowedWorkspaceIDs  types.Set    `tfsdk:"allowed_workspace_ids"`
	AllowedProjectIDs    types.Set    `tfsdk:"allowed_project_ids"`
	ExcludedWorkspaceIDs types.Set    `tfsdk:"excluded_workspace_ids"`
	DeletionPolicy       types.String `tfsdk:"deletion_policy"`
	AdoptExisting        types.Bool   `tfsdk:"adopt_existing"`
}

func (*poolResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "A pool of self-hosted agents, and the workspaces that may use it.",
		Attributes: map[string]schema.Attribute{
			"id":                  tfkit.StableString("ID of the pool."),
			"organization":        tfkit.OrganizationAttribute(),
			"name":                tfkit.RequiredString("Name, unique in the organization.", tfkit.Name()),
			"organization_scoped": tfkit.Bool("Let every workspace use the pool. If `false`, only the allowed ones may.", true),
			"allowed_workspace_ids": tfkit.UnmanagedSet("Workspaces that may use the pool. Leave it unset if workspaces join "+
				"with `grant_agent_pool_access`, or each would undo the other.", tfkit.ID("ws-")),
			"allowed_project_ids":    tfkit.UnmanagedSet("Projects whose workspaces may use the pool.", tfkit.ID("prj-")),
			"excluded_workspace_ids": tfkit.UnmanagedSet("Workspaces that may not use the pool, although their project may.", tfkit.ID("ws-")),
			"deletion_policy": tfkit.Choice("What destroying this resource does: `soft` deletes the pool, which fails while a workspace "+
				"uses it, and `retain` leaves it on the server.", "soft", "retain"),
			"adopt_existing": tfkit.AdoptExisting("pool of the same name"),
		},
	}
}

func (*poolResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}

func (m poolModel) label() string { return tfkit.Label("agent pool", m.Name, m.ID) }

func (m poolModel) observed(pool api.AgentPool) poolModel {
	m.ID = types.StringValue(pool.ID)
	m.Organization = tfkit.SameName(m.Organization, pool.Organization)
	m.Name = types.StringValue(pool.Name)
	m.OrganizationScoped = types.BoolValue(pool.OrganizationScoped)
	m.AllowedWorkspaceIDs = tfkit.StringSet(pool.AllowedWorkspaceIDs)
	m.AllowedProjectIDs = tfkit.StringSet(pool.AllowedProjectIDs)
	m.ExcludedWorkspaceIDs = tfkit.StringSet(pool.ExcludedWorkspaceIDs)
	return m
}

func (m poolModel) changeFrom(prior poolModel) api.AgentPoolChange {
	return api.AgentPoolChange{
		Name:                 tfkit.ChangedString(m.Name, prior.Name),
		OrganizationScoped:   tfkit.ChangedBool(m.OrganizationScoped, prior.OrganizationScoped),
		AllowedWorkspaceIDs:  tfkit.ChangedStrings(m.AllowedWorkspaceIDs, prior.AllowedWorkspaceIDs),
		AllowedProjectIDs:    tfkit.ChangedStrings(m.AllowedProjectIDs, prior.AllowedProjectIDs),
		ExcludedWorkspaceIDs: tfkit.ChangedStrings(m.ExcludedWorkspaceIDs, prior.ExcludedWorkspaceIDs),
	}
}

func (r *poolResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	tfkit.PlanOrganization(req, resp, r.Client)
	poolKey.Plan(ctx, r.Client, req, resp)
}

func (r *poolResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[poolModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	tfkit.CreateOrAdopt(ctx, r.Client, poolKey, req, resp, tfkit.Creation[poolModel]{
		TypeName: poolType, Label: plan.label(),
		Make: func() (poolModel, error) {
			pool, err := r.Client.AgentPools().Create(ctx, plan.Organization.ValueString(), plan.changeFrom(poolModel{}))
			return plan.observed(pool), err
		},
		Adopt: func(id string) (before, after poolModel, err error) {
			pool, err := r.Client.AgentPools().Get(ctx, id)
			before = plan.observed(pool)
			if change := plan.changeFrom(before); err == nil && !tfkit.IsEmpty(change) {
				pool, err = r.Client.AgentPools().Update(ctx, id, change)
			}
			return before, plan.observed(pool), err
		},
	})
}

func (r *poolResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[poolModel](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	pool, err := r.Client.AgentPools().Refresh(ctx, state.Organization.ValueString(), state.ID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(pool), &resp.Diagnostics)
	}
}

func (r *poolResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, _ := tfkit.Load[poolModel](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[poolModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	if change := plan.changeFrom(prior); !tfkit.IsEmpty(change) {
		pool, err := r.Client.AgentPools().Update(ctx, prior.ID.ValueString(), change)
		if tfkit.Failed(&resp.Diagnostics, "update", prior.label(), err) {
			return
		}
		plan = plan.observed(pool)
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, plan, &resp.Diagnostics)
	tfkit.SettleUpdate(ctx, req, resp, prior.label())
}

func (r *poolResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	poolKey.Delete(ctx, r.Client, req, resp, func() {
		state, ok := tfkit.Load[poolModel](ctx, req.State, &resp.Diagnostics)
		if !ok || state.DeletionPolicy.ValueString() == "retain" {
			return
		}
		err := r.Client.AgentPools().Delete(ctx, state.Organization.ValueString(), state.ID.ValueString())
		// Servers word this refusal differently, so the pool itself is asked.
		if api.StatusOf(err) != 0 && !errors.Is(err, api.ErrUnauthorized) {
			if pool, _ := r.Client.AgentPools().Get(api.WithoutRetry(ctx), state.ID.ValueString()); len(pool.WorkspaceIDs) > 0 {
				err = fmt.Errorf("%w.\n\nThe pool is used by %s. If they move to another pool in this apply, give the pool create_before_destroy, "+
					`so that they move first. To only stop managing it, apply deletion_policy = "retain"`, err, strings.Join(pool.WorkspaceIDs, ", "))
			}
		}
		tfkit.Failed(&resp.Diagnostics, "delete", state.label(), err)
	})
}

var poolTakeover = tfkit.Takeover{
	TypeName:    poolType,
	ImportForms: []string{"apool-ID", "ORGANIZATION/NAME"},
	Move:        tfkit.Move{From: "tfe_agent_pool", Version: 0},
	Absorbs: []tfkit.Absorbed{
		{
			From: "tfe_agent_pool_allowed_workspaces", Owner: "agent_pool_id", Arguments: []string{"allowed_workspace_ids"},
			Note: "If those workspaces refer to the pool, that is a cycle: set `grant_agent_pool_access` on them instead, " +
				"which plans an update that writes nothing.",
		},
		{From: "tfe_agent_pool_allowed_projects", Owner: "agent_pool_id", Arguments: []string{"allowed_project_ids"}},
		{From: "tfe_agent_pool_excluded_workspaces", Owner: "agent_pool_id", Arguments: []string{"excluded_workspace_ids"}},
	},
}

func (r *poolResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	tfkit.ImportByIDOrName(ctx, req, resp, "apool-", poolTakeover.ImportForms, func(organization, name string) (string, error) {
		pool, err := r.Client.AgentPools().ByName(ctx, organization, name)
		return pool.ID, err
	})
}

func (*poolResource) MoveState(context.Context) []resource.StateMover {
	return poolTakeover.Move.Movers()
}
