package notification

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type notificationResource struct{ tfkit.Resource[*api.Client] }

func (r *notificationResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	config, _ := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	made, err := r.Client.CreateNotification(hidingSecrets(ctx, config), plan.WorkspaceID.ValueString(), plan.changeFrom(model{}, config))
	if !tfkit.Failed(&resp.Diagnostics, "create", plan.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, plan.observed(made), &resp.Diagnostics)
		tfkit.Settle(ctx, req.Config, req.Plan, &resp.State, plan.label(), &resp.Diagnostics)
	}
}

func (r *notificationResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	current, err := r.Client.RefreshNotification(hidingSecrets(ctx, state), state.WorkspaceID.ValueString(), state.ID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(current), &resp.Diagnostics)
	}
}

func (r *notificationResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	config, _ := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	prior, _ := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	if change := plan.changeFrom(prior, config); !tfkit.IsEmpty(change) {
		updated, err := r.Client.UpdateNotification(hidingSecrets(ctx, config, prior), prior.ID.ValueString(), change)
		if tfkit.Failed(&resp.Diagnostics, "update", prior.label(), err) {
			return
		}
		plan = plan.observed(updated)
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, plan, &resp.Diagnostics)
	tfkit.Settle(ctx, req.Config, req.Plan, &resp.State, prior.label(), &resp.Diagnostics)
}

func (r *notificationResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	if state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics); ok {
		err := r.Client.DeleteNotification(hidingSecrets(ctx, state), state.WorkspaceID.ValueString(), state.ID.ValueString())
		tfkit.Failed(&resp.Diagnostics, "delete", state.label(), err)
	}
}

func (r *notificationResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	const form = "nc-ID"
	id := tfkit.ImportID(req)
	if !tfkit.IsID("nc-", id) {
		tfkit.BadImportID(resp, id, form)
		return
	}
	found, err := r.Client.Notification(ctx, id)
	if err == nil && found.WorkspaceID == "" {
		err = errors.New("it belongs to a team or a project, and this resource manages only those of workspaces")
	}
	if !tfkit.ImportFailed(resp, id, err, form) {
		tfkit.Imported(ctx, resp, map[string]string{"id": id, "workspace_id": found.WorkspaceID})
	}
}

func (*notificationResource) MoveState(context.Context) []resource.StateMover {
	return tfkit.Move{From: "tfe_notification_configuration", Version: 0}.Movers()
}
