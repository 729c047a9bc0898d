package access

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// grantResource is hcptf_team_access or hcptf_team_project_access, as its scope says.
type grantResource struct {
	tfkit.Resource[*api.Client]
	*scope
}

var (
	_ resource.ResourceWithConfigure      = (*grantResource)(nil)
	_ resource.ResourceWithIdentity       = (*grantResource)(nil)
	_ resource.ResourceWithImportState    = (*grantResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*grantResource)(nil)
	_ resource.ResourceWithMoveState      = (*grantResource)(nil)
	_ resource.ResourceWithValidateConfig = (*grantResource)(nil)
)

func (s *scope) newResource() resource.Resource {
	return &grantResource{tfkit.Resource[*api.Client]{TypeName: s.typeName()}, s}
}

func (s *scope) typeName() string { return "hcptf_" + s.name }

func (s *scope) key() tfkit.NaturalKey {
	return tfkit.NaturalKey{Noun: "team access", Arguments: []string{"team_id", s.targetArgument()}}
}

func (r *grantResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := r.load(ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	tfkit.CreateOrAdopt(ctx, r.Client, r.key(), req, resp, tfkit.Creation[types.Object]{
		TypeName: r.TypeName, Label: plan.label(),
		Make: func() (types.Object, error) {
			access, _ := plan.changeFrom(grant{})
			granted, err := r.Client.TeamAccesses().Create(ctx, r.api, plan.TargetID.ValueString(), plan.TeamID.ValueString(), access)
			return plan.observed(granted).object(), err
		},
		Adopt: func(id string) (before, after types.Object, err error) {
			granted, err := r.Client.TeamAccesses().Get(ctx, r.api, id)
			found := plan.observed(granted)
			if change, changed := plan.changeFrom(found); err == nil && changed {
				granted, err = r.Client.TeamAccesses().Update(ctx, r.api, id, change)
			}
			return found.object(), plan.observed(granted).object(), err
		},
	})
}

func (r *grantResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := r.load(ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	targetID, teamID := state.TargetID.ValueString(), state.TeamID.ValueString()
	granted, err := r.Client.TeamAccesses().Refresh(ctx, r.api, targetID, teamID, state.ID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		tfkit.Save(ctx, &resp.State, resp.Identity, state.observed(granted).object(), &resp.Diagnostics)
	}
}

func (r *grantResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	state, _ := r.load(ctx, req.State, &resp.Diagnostics)
	plan, ok := r.load(ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	state.AdoptExisting = plan.AdoptExisting
	if change, changed := plan.changeFrom(state); changed {
		granted, err := r.Client.TeamAccesses().Update(ctx, r.api, state.ID.ValueString(), change)
		if tfkit.Failed(&resp.Diagnostics, "update", state.label(), err) {
			return
		}
		state = plan.observed(granted)
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, state.object(), &resp.Diagnostics)
	tfkit.SettleUpdate(ctx, req, resp, state.label())
}

func (r *grantResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	r.key().Delete(ctx, r.Client, req, resp, func() {
		if state, ok := r.load(ctx, req.State, &resp.Diagnostics); ok {
			tfkit.Failed(&resp.Diagnostics, "remove", state.label(),
				r.Client.TeamAccesses().Delete(ctx, r.api, state.TargetID.ValueString(), state.ID.ValueString()))
		}
	})
}

func (s *scope) lookup() tfkit.Counterpart {
	counterpart := tfkit.SameData(s.name)
	for _, g := range s.groups {
		counterpart.Blocks = append(counterpart.Blocks, g.name)
	}
	return counterpart
}

// keptByTFE returns the permissions that hashicorp/tfe neither requires nor resets.
func (s *scope) keptByTFE() []tfkit.Default {
	if s.levelOptional {
		return tfkit.KeptOnServer("permissions.policy_overrides")
	}
	var kept []tfkit.Default
	for _, g := range s.groups {
		kept = append(kept, tfkit.Default{Argument: g.name, When: "access", Is: `"custom"`})
		for _, p := range g.permissions {
			kept = append(kept, tfkit.Default{Argument: g.name + "." + p.name})
		}
	}
	return kept
}

func (s *scope) takeover() tfkit.Takeover {
	within := "ORGANIZATION/" + strings.ToUpper(s.target) + "/"
	return tfkit.Takeover{
		TypeName:    s.typeName(),
		ImportForms: []string{s.idPrefix + "ID", within + s.idPrefix + "ID", within + "TEAM"},
		Move:        tfkit.Move{From: "tfe_" + s.name, Version: 1, Blocks: s.lookup().Blocks, Defaults: s.keptByTFE(), Finish: s.moveBlocks},
	}
}

func (r *grantResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	forms := r.takeover().ImportForms
	given := tfkit.ImportID(req)
	granted := api.TeamAccess{ID: given}
	if parts, ok := tfkit.SplitImportID(given, 3); ok {
		var err error
		if granted, err = r.find(ctx, parts[0], parts[1], parts[2]); tfkit.ImportFailed(resp, given, err, forms...) {
			return
		}
	} else if !tfkit.IsID(r.idPrefix, given) {
		tfkit.BadImportID(resp, given, forms...)
		return
	}
	tfkit.Imported(ctx, resp, map[string]string{"id": granted.ID, r.targetArgument(): granted.TargetID})
}

// find looks among the grants of one target for a grant's or a team's ID, and failing that for a team's name.
func (r *grantResource) find(ctx context.Context, organization, target, idOrTeam string) (api.TeamAccess, error) {
	targetID, err := r.findTarget(ctx, r.Client, organization, target)
	if err != nil {
		return api.TeamAccess{}, err
	}
	all, err := api.Collect(r.Client.TeamAccesses().List(ctx, r.api, targetID))
	at := slices.IndexFunc(all, func(t api.TeamAccess) bool { return t.ID == idOrTeam || t.TeamID == idOrTeam })
	if err == nil && at < 0 {
		var team api.Team
		team, err = r.Client.Teams().ByName(ctx, organization, idOrTeam)
		at = slices.IndexFunc(all, func(t api.TeamAccess) bool { return t.TeamID == team.ID })
	}
	switch {
	case err != nil:
		return api.TeamAccess{}, err
	case at < 0:
		return api.TeamAccess{}, fmt.Errorf("the team %q has been given no access to the %s %q", idOrTeam, r.target, target)
	}
	return all[at], nil
}

func (r *grantResource) MoveState(context.Context) []resource.StateMover {
	return r.takeover().Move.Movers()
}

// moveBlocks turns each block, which is stored as a list of one, into its nested attribute.
func (s *scope) moveBlocks(ctx context.Context, source tfkit.MovedState, resp *resource.MoveStateResponse) {
	for _, g := range s.groups {
		for _, block := range tfkit.MovedValue[[]map[string]api.PermissionValue](source, g.name) {
			moved := g.object(func(p permission) attr.Value { return p.value(cmp.Or(block[p.name], p.byDefault())) })
			resp.Diagnostics.Append(resp.TargetState.SetAttribute(ctx, path.Root(g.name), moved)...)
		}
	}
}
