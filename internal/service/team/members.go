package team

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// membersResource is hcptf_team_members or hcptf_team_organization_members, as its naming says.
type membersResource struct {
	tfkit.Resource[*api.Client]
	*naming
}

var (
	_ resource.ResourceWithConfigure   = (*membersResource)(nil)
	_ resource.ResourceWithIdentity    = (*membersResource)(nil)
	_ resource.ResourceWithImportState = (*membersResource)(nil)
	_ resource.ResourceWithModifyPlan  = (*membersResource)(nil)
	_ resource.ResourceWithMoveState   = (*membersResource)(nil)
)

func (n *naming) newMembers() resource.Resource {
	return &membersResource{tfkit.Resource[*api.Client]{TypeName: n.listType()}, n}
}

func (r *membersResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "All the members of a team. " + r.who + " Anyone else is removed once a plan has shown them, apart from the " +
			"service accounts behind tokens. Destroying it removes the members in state. Use no other resource for the same team's members; " +
			"to add only one, use `" + r.singleType() + "` instead.",
		Attributes: map[string]schema.Attribute{
			"id":      tfkit.StableString("ID of the team."),
			"team_id": teamIDAttribute(),
			r.listArgument(): schema.SetAttribute{
				Required: true, ElementType: types.StringType, MarkdownDescription: r.several, Validators: tfkit.SetOf(r.valid),
			},
		},
	}
}

func (*membersResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}

// listKey lets the list pass from one address to another, and from one naming to the other, with nobody removed in between.
var listKey = tfkit.NaturalKey{Noun: "list of members", Arguments: []string{"team_id"}, IDOfParent: true}

// memberList is what both resources hold. Their arguments differ in name, so it is no tagged struct.
type memberList struct {
	teamID  types.String
	members types.Set
}

func (l memberList) label() string { return "the members of " + l.teamID.ValueString() }

func (r *membersResource) load(ctx context.Context, source tfkit.Source, diags *diag.Diagnostics) memberList {
	object, _ := tfkit.Load[types.Object](ctx, source, diags)
	teamID, _ := object.Attributes()["team_id"].(types.String) // Null if the whole object is.
	members, _ := object.Attributes()[r.listArgument()].(types.Set)
	return memberList{teamID, members}
}

func (r *membersResource) object(l memberList) types.Object {
	return types.ObjectValueMust(
		map[string]attr.Type{"id": types.StringType, "team_id": types.StringType, r.listArgument(): tfkit.StringSetType},
		map[string]attr.Value{"id": l.teamID, "team_id": l.teamID, r.listArgument(): l.members})
}

func (r *membersResource) edit(l memberList) rosterEdit {
	return rosterEdit{r.Client, r.key, r.TypeName, l.teamID.ValueString()}
}

func (r *membersResource) exclusive() tfkit.ExclusiveList {
	return tfkit.ExclusiveList{Argument: r.listArgument(), Noun: r.noun}
}

func (r *membersResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	deletes := listKey.Plan(ctx, r.Client, req, resp)
	prior, plan := r.load(ctx, req.State, &resp.Diagnostics), r.load(ctx, req.Plan, &resp.Diagnostics)
	warnOfSharing(r.Client, r.TypeName, plan.teamID.ValueString(), &resp.Diagnostics)
	// Terraform plans the create of a replacement in a call of its own.
	replaced := !prior.teamID.IsNull() && !plan.teamID.IsNull() && !plan.teamID.Equal(prior.teamID)
	if deletes || replaced {
		r.edit(prior).planRemove(ctx, tfkit.Strings(prior.members), &resp.Diagnostics)
	} else if tfkit.IsSet(plan.teamID) && !plan.members.Equal(prior.members) {
		r.planChange(ctx, plan, prior, &resp.Diagnostics)
	}
}

// planChange only warns or refuses, so a plan holds whatever happens to the team.
func (r *membersResource) planChange(ctx context.Context, plan, prior memberList, diags *diag.Diagnostics) {
	teamID, wanted := plan.teamID.ValueString(), tfkit.Strings(plan.members)
	roster, err := r.Client.Teams().RecentRoster(ctx, teamID)
	if _, postponed := errors.AsType[*api.UnknownSettingsError](err); postponed || tfkit.Failed(diags, "list", plan.label(), err) {
		return
	}
	present := r.key.Keys(roster.Members, wanted)
	if prior.members.IsNull() {
		r.exclusive().PlanTakeover(r.Client, teamID, present, plan.members, diags)
	}
	isKnown := tfkit.FullyKnown(plan.members)
	if !isKnown || len(tfkit.Without(wanted, present)) > 0 {
		r.Client.Ledger().Announce(gainsMembers(teamID))
	}
	leaving := r.key.Among(roster.Members, tfkit.Without(present, wanted))
	if isKnown {
		r.edit(plan).planLeaving(ctx, roster, leaving, diags)
	} else if account := caller(ctx, r.Client); slices.ContainsFunc(leaving, func(m api.Member) bool { return isCaller(account, m) }) {
		diags.AddWarning("This plan may remove you from "+rosterLabel(roster), "The provider's token is that of "+account.Username+
			", who stays only if the part of "+r.listArgument()+" that is not known yet turns out to include them.")
	}
}

// apply brings the team into line. shown is null where state does not hold the list yet.
func (r *membersResource) apply(ctx context.Context, plan memberList, shown types.Set, diags *diag.Diagnostics) error {
	edit, wanted := r.edit(plan), tfkit.Strings(plan.members)
	err := edit.change(ctx, func(roster api.Roster) ([]string, []api.Member) {
		edit.announceWanted(wanted...)
		// Each member is spelt as the plan has them or, failing that, as state does.
		staying := r.key.Among(roster.Members, wanted)
		others := slices.DeleteFunc(slices.Clone(roster.Members), func(m api.Member) bool { return slices.Contains(staying, m) })
		present := slices.Concat(r.key.Keys(staying, wanted), r.key.Keys(others, tfkit.Strings(shown)))
		add, remove := r.exclusive().Changes(r.Client, edit.teamID, present, shown, plan.members, diags)
		return add, r.key.Among(others, remove)
	})
	if err == nil {
		r.Client.Ledger().Announce(gainedMembers(edit.teamID))
	}
	return edit.explain(err)
}

func (r *membersResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan := r.load(ctx, req.Plan, &resp.Diagnostics)
	tfkit.CreateOrAdopt(ctx, r.Client, listKey, req, resp, tfkit.Creation[types.Object]{
		TypeName: r.TypeName, Label: "the list of " + plan.label(),
		Make: func() (types.Object, error) {
			// A failure saves nothing: it would be tainted, and the next apply would begin by emptying the team.
			if err := r.apply(ctx, plan, types.SetNull(types.StringType), &resp.Diagnostics); err != nil {
				return types.Object{}, err
			}
			return r.object(plan), nil
		},
	})
}

func (r *membersResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state := r.load(ctx, req.State, &resp.Diagnostics)
	roster, err := r.Client.Teams().RecentRoster(ctx, state.teamID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		state.members = tfkit.StringSet(r.key.Keys(roster.Members, tfkit.Strings(state.members)))
		tfkit.Save(ctx, &resp.State, resp.Identity, r.object(state), &resp.Diagnostics)
	}
}

func (r *membersResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, plan := r.load(ctx, req.State, &resp.Diagnostics), r.load(ctx, req.Plan, &resp.Diagnostics)
	if err := r.apply(ctx, plan, prior.members, &resp.Diagnostics); !tfkit.Failed(&resp.Diagnostics, "update", plan.label(), err) {
		tfkit.SavePlan(ctx, req, resp)
	}
}

func (r *membersResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state := r.load(ctx, req.State, &resp.Diagnostics)
	listKey.Delete(ctx, r.Client, req, resp, func() {
		tfkit.Failed(&resp.Diagnostics, "remove", state.label(), r.edit(state).remove(ctx, tfkit.Strings(state.members)))
	})
}

func (n *naming) membersTakeover() tfkit.Takeover {
	return tfkit.Takeover{
		TypeName:    n.listType(),
		ImportForms: []string{"team-ID", "ORGANIZATION/TEAM"},
		Move:        tfkit.Move{From: "tfe_" + n.single + "s", Version: 0},
	}
}

func (r *membersResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	teamID := tfkit.ImportID(req)
	tfkit.ImportByIDOrName(ctx, req, resp, "team-", r.membersTakeover().ImportForms, func(organization, name string) (string, error) {
		team, err := r.Client.Teams().Find(ctx, organization, name)
		teamID = team.ID
		return teamID, err
	})
	if !resp.Diagnostics.HasError() {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("team_id"), teamID)...)
	}
}

func (r *membersResource) MoveState(context.Context) []resource.StateMover {
	return r.membersTakeover().Move.Movers()
}
