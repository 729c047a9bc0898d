package project

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/inheritable"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type projectResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure      = (*projectResource)(nil)
	_ resource.ResourceWithIdentity       = (*projectResource)(nil)
	_ resource.ResourceWithImportState    = (*projectResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*projectResource)(nil)
	_ resource.ResourceWithMoveState      = (*projectResource)(nil)
	_ resource.ResourceWithValidateConfig = (*projectResource)(nil)
)

var key = tfkit.NaturalKey{Noun: "project", Arguments: []string{"organization", "name"}}

func (r *projectResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	tfkit.PlanOrganization(req, resp, r.Client)
	key.Plan(ctx, r.Client, req, resp)
	if !tfkit.IsUpdate(req, resp) {
		return
	}
	prior, _ := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics); ok {
		inheritable.WarnOfAdditionalTags(prior.IgnoreAdditionalTags, plan.IgnoreAdditionalTags, prior.label(), &resp.Diagnostics)
		if plan.IgnoreAdditionalTags.ValueBool() {
			owned := inheritable.LoadOwnedTags(ctx, req.Private)
			inheritable.WarnOfKeptTags("tags", inheritable.KeysOf(prior.Tags), inheritable.KeysOf(plan.Tags), owned.Keys, &resp.Diagnostics)
		}
	}
}

func (r *projectResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	owned := plan.ownedTags()
	tfkit.CreateOrAdopt(ctx, r.Client, key, req, resp, tfkit.Creation[model]{
		TypeName: typeName, Label: plan.label(),
		Make: func() (model, error) {
			change := plan.changeFrom(model{})
			if tags := tfkit.StringsByKey(plan.Tags); len(tags) > 0 {
				change.Tags = tags
			}
			project, err := r.Client.Projects().Create(ctx, plan.Organization.ValueString(), change)
			if err == nil && change.Tags != nil {
				project.Tags, err = r.Client.Projects().Tags(ctx, project.ID)
			}
			return plan.observed(project, owned), err
		},
		Adopt: func(id string) (before, after model, err error) {
			project, err := r.Client.Projects().Get(ctx, id)
			if before = plan.observed(project, owned); err == nil {
				project, err = r.update(ctx, plan, before, inheritable.OwnedTags{})
			}
			return before, plan.observed(project, owned), err
		},
	})
	owned.Save(ctx, resp.Private, &resp.Diagnostics)
}

func (r *projectResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	project, err := r.Client.Projects().Refresh(ctx, state.Organization.ValueString(), state.ID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(project, inheritable.LoadOwnedTags(ctx, req.Private)), &resp.Diagnostics)
	}
}

func (r *projectResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, _ := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	result := plan
	if !tfkit.IsEmpty(plan.changeFrom(prior)) || plan.tagsMayChange(prior) {
		project, err := r.update(ctx, plan, prior, inheritable.LoadOwnedTags(ctx, req.Private))
		if tfkit.Failed(&resp.Diagnostics, "update", prior.label(), err) {
			return
		}
		result = plan.observed(project, plan.ownedTags())
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, result, &resp.Diagnostics)
	plan.ownedTags().Save(ctx, resp.Private, &resp.Diagnostics)
	tfkit.SettleUpdate(ctx, req, resp, plan.label())
}

func (m model) tagsMayChange(prior model) bool {
	return !m.Tags.Equal(prior.Tags) || prior.IgnoreAdditionalTags.ValueBool() && !m.IgnoreAdditionalTags.ValueBool()
}

// update makes the project that prior describes match plan, and returns it.
func (r *projectResource) update(ctx context.Context, plan, prior model, owned inheritable.OwnedTags) (api.Project, error) {
	id, change := prior.ID.ValueString(), plan.changeFrom(prior)
	tags := api.Tags{Direct: tfkit.StringsByKey(plan.Tags)}
	if plan.tagsMayChange(prior) {
		current, err := r.Client.Projects().Tags(ctx, id)
		if err != nil {
			return api.Project{}, err
		}
		if plan.IgnoreAdditionalTags.ValueBool() {
			tags.Direct = owned.WithAdditional(current.Direct, tags.Direct)
		}
		if !maps.Equal(tags.Direct, current.Direct) {
			change.Tags = tags.Direct
		}
	}
	if tfkit.IsEmpty(change) {
		return r.Client.Projects().Get(ctx, id)
	}

	project, err := r.Client.Projects().Update(ctx, id, change)
	if err == nil && change.Tags != nil {
		tags, err = r.Client.Projects().Tags(ctx, id)
	}
	project.Tags = tags
	return project, err
}

func (r *projectResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	key.Delete(ctx, r.Client, req, resp, func() {
		state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
		if !ok || state.DeletionPolicy.ValueString() == "retain" {
			return
		}
		err := r.Client.Projects().Delete(ctx, state.Organization.ValueString(), state.ID.ValueString())
		if errors.Is(err, api.ErrInvalid) || errors.Is(err, api.ErrConflict) || errors.Is(err, api.ErrForbidden) {
			err = fmt.Errorf("%w.\n\nA project must be empty, and the default project cannot be deleted. "+
				"If its workspaces move elsewhere in this apply, "+
				`give the project create_before_destroy, so that they move first. To only stop managing it, apply deletion_policy = "retain"`, err)
		}
		tfkit.Failed(&resp.Diagnostics, "delete", state.label(), err)
	})
}

var takeover = tfkit.Takeover{
	TypeName:    typeName,
	ImportForms: []string{"prj-ID", "ORGANIZATION/NAME"},
	Move: tfkit.Move{
		From: "tfe_project", Version: 0, Finish: finishMove,
		Defaults: tfkit.KeptOnServer("description", "tags", "default_execution_mode", "default_agent_pool_id"),
	},
	Absorbs: []tfkit.Absorbed{
		{
			From: "tfe_project_settings", Owner: "project_id", Arguments: []string{"default_execution_mode", "default_agent_pool_id"},
			Defaults: []tfkit.Default{{Argument: "default_execution_mode", Value: "null"}, {Argument: "default_agent_pool_id", Value: "null"}},
			Lacks:    []string{"overwrites"},
		},
	},
}

func (r *projectResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	tfkit.ImportByIDOrName(ctx, req, resp, "prj-", takeover.ImportForms, func(organization, name string) (string, error) {
		project, err := r.Client.Projects().ByName(ctx, organization, name)
		return project.ID, err
	})
}

func (*projectResource) MoveState(context.Context) []resource.StateMover {
	return takeover.Move.Movers()
}

func finishMove(ctx context.Context, _ tfkit.MovedState, resp *resource.MoveStateResponse) {
	if moved, ok := tfkit.Load[model](ctx, resp.TargetState, &resp.Diagnostics); ok {
		moved.ownedTags().Save(ctx, resp.TargetPrivate, &resp.Diagnostics)
	}
}
