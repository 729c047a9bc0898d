package workspace

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/inheritable"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type workspaceResource struct {
	tfkit.Resource[*api.Client]
	tfkit.Steady
}

var (
	_ resource.ResourceWithConfigure      = (*workspaceResource)(nil)
	_ resource.ResourceWithIdentity       = (*workspaceResource)(nil)
	_ resource.ResourceWithImportState    = (*workspaceResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*workspaceResource)(nil)
	_ resource.ResourceWithMoveState      = (*workspaceResource)(nil)
	_ resource.ResourceWithValidateConfig = (*workspaceResource)(nil)
	_ tfkit.SteadyResource                = (*workspaceResource)(nil)
)

var key = tfkit.NaturalKey{Noun: "workspace", Arguments: []string{"organization", "name"}}

func (r *workspaceResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	config, _ := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	tfkit.CreateOrAdopt(ctx, r.Client, key, req, resp, tfkit.Creation[model]{
		TypeName: typeName, Label: plan.label(),
		Make: func() (model, error) {
			w := write{client: r.Client, config: config, plan: plan, warnings: &resp.Diagnostics}
			err := w.create(ctx)
			return w.current, err
		},
		Adopt: func(id string) (before, after model, err error) {
			w := write{client: r.Client, config: config, plan: plan, warnings: &resp.Diagnostics}
			workspace, err := r.Client.Workspaces().Get(ctx, id)
			if err != nil {
				return before, after, err
			}
			w.observeAdopted(workspace)
			before = w.current
			if plan.refuseNewSource(before, &resp.Diagnostics); !resp.Diagnostics.HasError() {
				err = w.runFirst(ctx)
			}
			return before, w.current, err
		},
	})
	config.recordTags(ctx, resp.Private, &resp.Diagnostics)
}

func (r *workspaceResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	workspace, err := r.Client.Workspaces().Refresh(ctx, state.Organization.ValueString(), state.ID.ValueString())
	if !tfkit.Refreshed(ctx, resp, state.label(), err) {
		return
	}
	state = state.observed(r.Client, workspace).withTags(workspace, inheritable.LoadOwnedTags(ctx, req.Private))
	state.RemoteStateConsumerIDs, err = r.refreshedConsumers(ctx, state)
	if !tfkit.Refreshed(ctx, resp, state.label(), err) {
		return
	}
	if !state.RemoteStateConsumerIDs.IsNull() {
		// A plan that finds nothing to change does not reach ModifyPlan.
		sharedConsumers.OwnsWhole(r.Client, workspace.ID, &resp.Diagnostics)
	}
	if state.needsGrant() {
		pool, err := r.Client.AgentPools().Refresh(ctx, state.Organization.ValueString(), state.AgentPoolID.ValueString())
		if !api.IsGone(err) && tfkit.Failed(&resp.Diagnostics, "read", "the agent pool of "+state.label(), err) {
			return
		}
		state.GrantAgentPoolAccess = types.BoolValue(err != nil || pool.NeedsNoGrant(workspace.ID))
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, state, &resp.Diagnostics)
}

func (r *workspaceResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	config, _ := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	prior, _ := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	w := write{
		client: r.Client, config: config, plan: plan, current: prior, owned: inheritable.LoadOwnedTags(ctx, req.Private).WithFormer(),
		shownConsumers: prior.shownConsumers(), warnings: &resp.Diagnostics,
	}
	// After a failure the prior state stands, so that the next plan finds what is left to do.
	if tfkit.Failed(&resp.Diagnostics, "update", prior.label(), w.run(ctx)) {
		return
	}
	if !w.observed && req.Plan.Raw.IsFullyKnown() {
		w.current = plan
	} else if !w.observed {
		workspace, err := r.Client.Workspaces().Get(ctx, prior.ID.ValueString())
		if tfkit.Failed(&resp.Diagnostics, "read", prior.label(), err) {
			return
		}
		w.observeWithTags(workspace)
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, w.current, &resp.Diagnostics)
	config.recordTags(ctx, resp.Private, &resp.Diagnostics)
	tfkit.SettleUpdate(ctx, req, resp, plan.label())
}
