package team

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type teamResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure   = (*teamResource)(nil)
	_ resource.ResourceWithIdentity    = (*teamResource)(nil)
	_ resource.ResourceWithImportState = (*teamResource)(nil)
	_ resource.ResourceWithModifyPlan  = (*teamResource)(nil)
	_ resource.ResourceWithMoveState   = (*teamResource)(nil)
)

var teamKey = tfkit.NaturalKey{Noun: "team", Arguments: []string{"organization", "name"}}

func (r *teamResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[teamModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	teams, organization := r.Client.Teams(), plan.Organization.ValueString()
	tfkit.CreateOrAdopt(ctx, r.Client, teamKey, req, resp, tfkit.Creation[teamModel]{
		TypeName: teamType, Label: plan.label(),
		Make: func() (teamModel, error) {
			team, err := teams.Create(ctx, organization, plan.changeFrom(teamModel{}))
			return plan.observed(team), err
		},
		Adopt: func(id string) (before, after teamModel, err error) {
			team, err := teams.Get(ctx, id)
			before = plan.observed(team)
			if change := plan.changeFrom(before); err == nil && !tfkit.IsEmpty(change) {
				team, err = teams.Update(ctx, organization, id, change)
			}
			return before, plan.observed(team), err
		},
	})
}

func (r *teamResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[teamModel](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	team, err := r.Client.Teams().Refresh(ctx, state.Organization.ValueString(), state.ID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(team), &resp.Diagnostics)
	}
}

func (r *teamResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, _ := tfkit.Load[teamModel](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[teamModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	if change := plan.changeFrom(prior); !tfkit.IsEmpty(change) {
		team, err := r.Client.Teams().Update(ctx, plan.Organization.ValueString(), prior.ID.ValueString(), change)
		if tfkit.Failed(&resp.Diagnostics, "update", prior.label(), err) {
			return
		}
		plan = plan.observed(team)
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, plan, &resp.Diagnostics)
	tfkit.SettleUpdate(ctx, req, resp, plan.label())
}

func (r *teamResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	teamKey.Delete(ctx, r.Client, req, resp, func() {
		switch state, ok := tfkit.Load[teamModel](ctx, req.State, &resp.Diagnostics); {
		case !ok:
		case state.isOwners(): // A plan cannot tell that -replace was given.
			refuseToDeleteOwners(&resp.Diagnostics)
		default:
			tfkit.Failed(&resp.Diagnostics, "delete", state.label(),
				r.Client.Teams().Delete(ctx, state.Organization.ValueString(), state.ID.ValueString()))
		}
	})
}

var teamTakeover = tfkit.Takeover{
	TypeName:    teamType,
	ImportForms: []string{"team-ID", "ORGANIZATION/team-ID", "ORGANIZATION/NAME"},
	Move: tfkit.Move{
		From: "tfe_team", Version: 0, Blocks: []string{organizationAccess}, Finish: moveAccess,
		Defaults: tfkit.KeptOnServer("visibility", organizationAccess),
	},
}

func (r *teamResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	var team api.Team
	tfkit.ImportByIDOrName(ctx, req, resp, "team-", teamTakeover.ImportForms, func(organization, name string) (id string, err error) {
		team, err = r.Client.Teams().Find(ctx, organization, name)
		return team.ID, err
	})
	// Not every server names a team's organization.
	if team.ID != "" {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("organization"), team.Organization)...)
	}
}

func (*teamResource) MoveState(context.Context) []resource.StateMover {
	return teamTakeover.Move.Movers()
}

// moveAccess turns the block, which is stored as a list of one, into the nested attribute.
func moveAccess(ctx context.Context, source tfkit.MovedState, resp *resource.MoveStateResponse) {
	for _, block := range tfkit.MovedValue[[]map[string]bool](source, organizationAccess) {
		moved := accessObject(func(r right) types.Bool { return types.BoolValue(block[r.name]) })
		resp.Diagnostics.Append(resp.TargetState.SetAttribute(ctx, path.Root(organizationAccess), moved)...)
	}
}
