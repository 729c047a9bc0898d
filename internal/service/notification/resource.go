package notification

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type notificationResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure      = (*notificationResource)(nil)
	_ resource.ResourceWithIdentity       = (*notificationResource)(nil)
	_ resource.ResourceWithImportState    = (*notificationResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*notificationResource)(nil)
	_ resource.ResourceWithMoveState      = (*notificationResource)(nil)
	_ resource.ResourceWithValidateConfig = (*notificationResource)(nil)
)

var key = tfkit.NaturalKey{Noun: "notification configuration", Arguments: []string{"workspace_id", "destination_type", "name"}}

func (r *notificationResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	config, _ := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	ctx = hidingSecrets(ctx, config)
	tfkit.CreateOrAdopt(ctx, r.Client, key, req, resp, tfkit.Creation[model]{
		TypeName: r.TypeName, Label: plan.label(),
		LookAlikes: func() ([]string, error) { return r.lookAlikes(ctx, config) },
		Make: func() (model, error) {
			made, err := r.Client.Notifications().Create(ctx, plan.WorkspaceID.ValueString(), plan.changeFrom(model{}, config))
			return plan.observed(made), err
		},
		Adopt: func(id string) (before, after model, err error) {
			found, err := r.Client.Notifications().Get(ctx, id)
			// What the server does not show has to be sent.
			before = plan.observed(found)
			before.Token, before.TokenWOVersion, before.URLWOVersion = types.StringNull(), types.Int64Null(), types.Int64Null()
			if found.URL == "" {
				before.URL = types.StringNull()
			}
			if change := plan.changeFrom(before, config); err == nil && !tfkit.IsEmpty(change) {
				found, err = r.Client.Notifications().Update(api.WithSecrets(ctx, found.URL), id, change)
			}
			return before, plan.observed(found), err
		},
	})
}

// lookAlikes lists the configurations of the same name and type, those of the same URL first.
func (r *notificationResource) lookAlikes(ctx context.Context, config model) (ids []string, _ error) {
	workspaceID := config.WorkspaceID.ValueString()
	if r.Client.CreatedHere(workspaceID) {
		return nil, nil
	}
	found, err := r.Client.Notifications().Named(ctx, workspaceID, config.Name.ValueString(), config.DestinationType.ValueString())
	for _, n := range found {
		if n.URL == cmp.Or(config.URL.ValueString(), config.URLWO.ValueString()) {
			ids = slices.Insert(ids, 0, n.ID)
		} else {
			ids = append(ids, n.ID)
		}
	}
	return ids, err
}

func (r *notificationResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	current, err := r.Client.Notifications().Refresh(hidingSecrets(ctx, state), state.WorkspaceID.ValueString(), state.ID.ValueString())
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
		updated, err := r.Client.Notifications().Update(hidingSecrets(ctx, config, prior), prior.ID.ValueString(), change)
		if tfkit.Failed(&resp.Diagnostics, "update", prior.label(), err) {
			return
		}
		plan = plan.observed(updated)
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, plan, &resp.Diagnostics)
	tfkit.SettleUpdate(ctx, req, resp, prior.label())
}

func (r *notificationResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	key.Delete(ctx, r.Client, req, resp, func() {
		if state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics); ok {
			err := r.Client.Notifications().Delete(hidingSecrets(ctx, state), state.WorkspaceID.ValueString(), state.ID.ValueString())
			tfkit.Failed(&resp.Diagnostics, "delete", state.label(), err)
		}
	})
}

var takeover = tfkit.Takeover{
	TypeName:    typeName,
	ImportForms: []string{"nc-ID"},
	Move:        tfkit.Move{From: "tfe_notification_configuration", Version: 0},
}

func (r *notificationResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	id := tfkit.ImportID(req)
	if !tfkit.IsID("nc-", id) {
		tfkit.BadImportID(resp, id, takeover.ImportForms...)
		return
	}
	found, err := r.Client.Notifications().Get(ctx, id)
	if err == nil && found.WorkspaceID == "" {
		err = errors.New("it belongs to a team or a project, and this resource manages only those of workspaces")
	}
	if !tfkit.ImportFailed(resp, id, err, takeover.ImportForms...) {
		tfkit.Imported(ctx, resp, map[string]string{"id": id, "workspace_id": found.WorkspaceID})
	}
}

func (*notificationResource) MoveState(context.Context) []resource.StateMover {
	return takeover.Move.Movers()
}
