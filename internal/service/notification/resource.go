package notification

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// notificationResource serves the configurations of one kind of owner.
type notificationResource[M storedModel] struct {
	tfkit.Resource[*api.Client]
	ownerKind
}

var (
	_ resource.ResourceWithConfigure      = (*notificationResource[workspaceModel])(nil)
	_ resource.ResourceWithIdentity       = (*notificationResource[workspaceModel])(nil)
	_ resource.ResourceWithImportState    = (*notificationResource[workspaceModel])(nil)
	_ resource.ResourceWithModifyPlan     = (*notificationResource[workspaceModel])(nil)
	_ resource.ResourceWithMoveState      = (*notificationResource[workspaceModel])(nil)
	_ resource.ResourceWithValidateConfig = (*notificationResource[workspaceModel])(nil)
)

func (*notificationResource[M]) load(ctx context.Context, source tfkit.Source, diags *diag.Diagnostics) (model, bool) {
	stored, ok := tfkit.Load[M](ctx, source, diags)
	return model(stored), ok
}

func (r *notificationResource[M]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	config, _ := r.load(ctx, req.Config, &resp.Diagnostics)
	plan, ok := r.load(ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	ctx = hidingSecrets(ctx, config)
	tfkit.CreateOrAdopt(ctx, r.Client, r.key(), req, resp, tfkit.Creation[M]{
		TypeName: r.TypeName, Label: plan.label(),
		LookAlikes: func() ([]string, error) { return r.lookAlikes(ctx, config) },
		Make: func() (M, error) {
			made, err := r.Client.Notifications().Create(ctx, r.ownerOf(plan), plan.changeFrom(model{}, config))
			return M(plan.observed(made)), r.explain(ctx, err)
		},
		Adopt: func(id string) (M, M, error) {
			found, err := r.Client.Notifications().Get(ctx, id)
			// What the server does not show has to be sent.
			before := plan.observed(found)
			before.Token, before.TokenWOVersion, before.URLWOVersion = types.StringNull(), types.Int64Null(), types.Int64Null()
			if found.URL == "" {
				before.URL = types.StringNull()
			}
			if change := plan.changeFrom(before, config); err == nil && !tfkit.IsEmpty(change) {
				found, err = r.Client.Notifications().Update(api.WithSecrets(ctx, found.URL), id, change)
			}
			return M(before), M(plan.observed(found)), err
		},
	})
}

// lookAlikes lists the configurations of the same name and type, those of the same URL first.
func (r *notificationResource[M]) lookAlikes(ctx context.Context, config model) (ids []string, _ error) {
	if !r.startsWithOne && r.Client.CreatedHere(config.OwnerID.ValueString()) {
		return nil, nil
	}
	found, err := r.Client.Notifications().Named(ctx, r.ownerOf(config), config.Name.ValueString(), config.DestinationType.ValueString())
	for _, n := range found {
		if n.URL == cmp.Or(config.URL.ValueString(), config.URLWO.ValueString()) {
			ids = slices.Insert(ids, 0, n.ID)
		} else {
			ids = append(ids, n.ID)
		}
	}
	return ids, r.explain(ctx, err)
}

// explain says so if the plan of the provider's organization lacks this kind of configuration.
func (r *notificationResource[M]) explain(ctx context.Context, err error) error {
	if r.feature.Entitlement == "" {
		return err
	}
	organization, _ := r.Client.DefaultOrganization()
	return r.Client.ExplainPlan(ctx, err, organization, r.feature)
}

func (r *notificationResource[M]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := r.load(ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	current, err := r.Client.Notifications().Refresh(hidingSecrets(ctx, state), r.ownerOf(state), state.ID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, M(state.observed(current)), &resp.Diagnostics)
	}
}

func (r *notificationResource[M]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	config, _ := r.load(ctx, req.Config, &resp.Diagnostics)
	prior, _ := r.load(ctx, req.State, &resp.Diagnostics)
	plan, ok := r.load(ctx, req.Plan, &resp.Diagnostics)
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
	tfkit.Save(ctx, &resp.State, resp.Identity, M(plan), &resp.Diagnostics)
	tfkit.SettleUpdate(ctx, req, resp, prior.label())
}

func (r *notificationResource[M]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	r.key().Delete(ctx, r.Client, req, resp, func() {
		if state, ok := r.load(ctx, req.State, &resp.Diagnostics); ok {
			err := r.Client.Notifications().Delete(hidingSecrets(ctx, state), r.ownerOf(state), state.ID.ValueString())
			tfkit.Failed(&resp.Diagnostics, "delete", state.label(), err)
		}
	})
}

func (r *notificationResource[M]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	var (
		given = tfkit.ImportID(req)
		found api.Notification
		err   error
	)
	switch parts, byName := tfkit.SplitImportID(given, 3); {
	case byName && r.findOwner != nil:
		owner := api.Reference{Type: r.collection()}
		if owner.ID, err = r.findOwner(ctx, r.Client, parts[0], parts[1]); err == nil {
			found, err = r.Client.Notifications().ByName(ctx, owner, parts[2])
		}
	case tfkit.IsID("nc-", given):
		if found, err = r.Client.Notifications().Get(ctx, given); err == nil && found.Owner.Type != r.collection() {
			err = fmt.Errorf("it belongs to %s, and this resource manages only those of %s", r.others, r.collection())
		}
	default:
		tfkit.BadImportID(resp, given, r.takeover.ImportForms...)
		return
	}
	if !tfkit.ImportFailed(resp, given, err, r.takeover.ImportForms...) {
		tfkit.Imported(ctx, resp, map[string]string{"id": found.ID, r.argument(): found.Owner.ID})
	}
}

func (r *notificationResource[M]) MoveState(context.Context) []resource.StateMover {
	return r.takeover.Move.Movers()
}
