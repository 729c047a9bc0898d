package workspace

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type workspaceResource struct {
	tfkit.Resource[*api.Client]
	tfkit.Steady
}

func (r *workspaceResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	config, _ := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	w := write{client: r.Client, config: config, plan: plan}
	creation := plan.creation()
	workspace, err := r.Client.CreateWorkspace(ctx, plan.Organization.ValueString(), creation)
	id, exists := tfkit.Existing(err)
	switch {
	case exists && !plan.AdoptExisting.ValueBool():
		tfkit.AlreadyExists(&resp.Diagnostics, typeName, plan.label(), id, true)
		return
	case exists:
		workspace, err = r.Client.Workspace(ctx, id)
	case err != nil:
		err = w.explainPool(ctx, creation, err)
	case creation.Tags != nil || len(creation.TagNames) > 0:
		workspace.Tags, err = r.Client.WorkspaceTags(ctx, workspace.ID)
	default:
		workspace.Tags, err = r.Client.InheritedTags(ctx, workspace)
	}

	if workspace.ID != "" {
		w.seeWithTags(workspace)
		if exists {
			w.current.ExecutionMode, w.current.AgentPoolID = model{ExecutionMode: plan.ExecutionMode, AgentPoolID: plan.AgentPoolID}.observedExecution(workspace)
			defer tfkit.Adopted(ctx, resp, plan.label(), w.current)
			plan.refuseNewSource(w.current, &resp.Diagnostics)
		}
		if err == nil && !resp.Diagnostics.HasError() {
			// Whatever pool it has now, this resource has granted it nothing yet.
			w.current.GrantAgentPoolAccess = types.BoolValue(false)
			err = w.run(ctx)
			w.current.GrantAgentPoolAccess = plan.GrantAgentPoolAccess
		}
		tfkit.Save(ctx, &resp.State, resp.Identity, w.current, &resp.Diagnostics)
		config.ownedTags().Save(ctx, resp.Private, &resp.Diagnostics)
	}
	if !tfkit.Failed(&resp.Diagnostics, "create", plan.label(), err) && !resp.Diagnostics.HasError() {
		tfkit.Settle(ctx, req.Config, req.Plan, &resp.State, plan.label(), &resp.Diagnostics)
	}
}

func (r *workspaceResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	workspace, err := r.Client.RefreshWorkspace(ctx, state.Organization.ValueString(), state.ID.ValueString())
	if !tfkit.Refreshed(ctx, resp, state.label(), err) {
		return
	}
	state = state.observed(r.Client, workspace).withTags(workspace, tfkit.LoadOwnedTags(ctx, req.Private))
	if state.needsGrant() {
		pool, err := r.Client.RefreshAgentPool(ctx, state.Organization.ValueString(), state.AgentPoolID.ValueString())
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
	w := write{client: r.Client, config: config, plan: plan, current: prior, owned: tfkit.LoadOwnedTags(ctx, req.Private)}
	// After a failure the prior state stands, so that the next plan finds what is left to do.
	if tfkit.Failed(&resp.Diagnostics, "update", prior.label(), w.run(ctx)) {
		return
	}
	if !w.seen && req.Plan.Raw.IsFullyKnown() {
		w.current = plan
	} else if !w.seen {
		workspace, err := r.Client.Workspace(ctx, prior.ID.ValueString())
		if tfkit.Failed(&resp.Diagnostics, "read", prior.label(), err) {
			return
		}
		w.seeWithTags(workspace)
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, w.current, &resp.Diagnostics)
	config.ownedTags().Save(ctx, resp.Private, &resp.Diagnostics)
	tfkit.Settle(ctx, req.Config, req.Plan, &resp.State, plan.label(), &resp.Diagnostics)
}

func (r *workspaceResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if !ok || state.DeletionPolicy.ValueString() == "retain" {
		return
	}
	remove := r.Client.SafeDeleteWorkspace
	if state.DeletionPolicy.ValueString() == "force" {
		remove = r.Client.ForceDeleteWorkspace
	}
	err := remove(ctx, state.Organization.ValueString(), state.ID.ValueString())
	switch {
	case errors.Is(err, api.ErrConflict) && api.Mentions(err, "being processed"):
		err = fmt.Errorf("%w.\n\nTry again once the server has caught up", err)
	case errors.Is(err, api.ErrConflict) && api.Mentions(err, "locked"):
		err = fmt.Errorf("%w.\n\nFinish or discard its run, or unlock it, at %s", err, state.HTMLURL.ValueString())
	case errors.Is(err, api.ErrConflict):
		err = fmt.Errorf("%w.\n\nDestroy its resources first, for example with hcptf_teardown. Or apply deletion_policy = "+
			`"force" to delete the workspace and leave them unmanaged, or "retain" to keep the workspace`, err)
	case err == nil && state.needsGrant():
		if err := r.Client.SetAgentPoolAccess(ctx, state.AgentPoolID.ValueString(), state.ID.ValueString(), false); err != nil {
			resp.Diagnostics.AddWarning("The agent pool may still list "+state.label(), "The workspace is deleted. "+tfkit.Sentence(err))
		}
	}
	tfkit.Failed(&resp.Diagnostics, "delete", state.label(), err)
}
