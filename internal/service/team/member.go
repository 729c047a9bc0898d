package team

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// memberResource is hcptf_team_member or hcptf_team_organization_member, as its naming says.
// It is no tfkit.Link: its IDs are those of hashicorp/tfe, and a user name is no ID.
type memberResource struct {
	tfkit.Resource[*api.Client]
	*naming
}

var (
	_ resource.ResourceWithConfigure   = (*memberResource)(nil)
	_ resource.ResourceWithIdentity    = (*memberResource)(nil)
	_ resource.ResourceWithImportState = (*memberResource)(nil)
	_ resource.ResourceWithModifyPlan  = (*memberResource)(nil)
	_ resource.ResourceWithMoveState   = (*memberResource)(nil)
)

func (n *naming) newMember() resource.Resource {
	return &memberResource{tfkit.Resource[*api.Client]{TypeName: n.singleType()}, n}
}

func (r *memberResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	id := fmt.Sprintf("`team_id` and `%s`, joined by `/`.", r.argument)
	if r.key == api.ByUsername {
		id += " The name is in lower case."
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Puts one person on a team. " + r.who + " Other members are left alone; to give the whole list, use `" +
			r.listType() + "` instead.",
		Attributes: map[string]schema.Attribute{
			"id":             tfkit.StableString(id),
			"team_id":        teamIDAttribute(),
			r.argument:       r.replacing(tfkit.RequiredString(r.one, r.valid)),
			"adopt_existing": tfkit.AdoptExisting("place of the same person on the team"),
		},
	}
}

func (*memberResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}

func (r *memberResource) naturalKey() tfkit.NaturalKey {
	return tfkit.NaturalKey{Noun: "team member", Arguments: []string{"team_id", r.argument}, AnyCase: []string{byUsername.argument}}
}

// pair is what both resources hold. Their arguments differ in name, so it is no tagged struct.
type pair struct{ teamID, member types.String }

func (n *naming) loadPair(ctx context.Context, source tfkit.Source, diags *diag.Diagnostics) pair {
	object, _ := tfkit.Load[types.Object](ctx, source, diags)
	teamID, _ := object.Attributes()["team_id"].(types.String) // Null if the whole object is.
	member, _ := object.Attributes()[n.argument].(types.String)
	return pair{teamID, member}
}

func (p pair) label() string { return "member " + p.member.String() + " of " + p.teamID.ValueString() }

func (r *memberResource) edit(p pair) rosterEdit {
	return rosterEdit{r.Client, r.key, r.TypeName, p.teamID.ValueString()}
}

func (n *naming) setPairID(ctx context.Context, state *tfsdk.State, diags *diag.Diagnostics) {
	p := n.loadPair(ctx, *state, diags)
	diags.Append(state.SetAttribute(ctx, path.Root("id"), n.key.PairID(p.teamID.ValueString(), p.member.ValueString()))...)
}

func (r *memberResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	leaves := r.naturalKey().Plan(ctx, r.Client, req, resp)
	prior := r.loadPair(ctx, req.State, &resp.Diagnostics)
	if !req.Plan.Raw.IsNull() {
		plan := r.loadPair(ctx, req.Plan, &resp.Diagnostics)
		warnOfSharing(r.Client, r.TypeName, plan.teamID.ValueString(), &resp.Diagnostics)
		if plan.teamID.Equal(prior.teamID) && !namesAnother(plan.member, prior.member) {
			return
		}
		r.Client.Ledger().Announce(gainsMembers(plan.teamID.ValueString()))
		leaves = !req.State.Raw.IsNull()
	}
	if leaves {
		r.edit(prior).planRemove(ctx, []string{prior.member.ValueString()}, &resp.Diagnostics)
	}
}

func (r *memberResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, state := r.loadPair(ctx, req.Plan, &resp.Diagnostics), tfsdk.State(req.Plan)
	r.setPairID(ctx, &state, &resp.Diagnostics)
	added, ok := tfkit.Load[types.Object](ctx, state, &resp.Diagnostics)
	if !ok {
		return
	}
	teamID, member := plan.teamID.ValueString(), plan.member.ValueString()
	tfkit.CreateOrAdopt(ctx, r.Client, r.naturalKey(), req, resp, tfkit.Creation[types.Object]{
		TypeName: r.TypeName, Label: plan.label(),
		Make: func() (types.Object, error) {
			if err := r.Client.TeamMembers(r.key).Add(ctx, teamID, member); err != nil {
				return types.Object{}, err
			}
			return added, nil
		},
		// A list that this apply deletes may have removed them meanwhile.
		Adopt: func(string) (before, after types.Object, err error) {
			return added, added, r.edit(plan).change(ctx, func(roster api.Roster) ([]string, []api.Member) {
				r.edit(plan).announceWanted(member)
				return tfkit.Without([]string{member}, r.key.Keys(roster.Members, []string{member})), nil
			})
		},
	})
	if !resp.Diagnostics.HasError() {
		r.edit(plan).announceWanted(member)
		r.Client.Ledger().Announce(gainedMembers(teamID))
	}
}

func (r *memberResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state := r.loadPair(ctx, req.State, &resp.Diagnostics)
	err := r.Client.TeamMembers(r.key).Refresh(ctx, state.teamID.ValueString(), state.member.ValueString())
	if !tfkit.Refreshed(ctx, resp, state.label(), err) {
		return
	}
	if object, ok := tfkit.Load[types.Object](ctx, req.State, &resp.Diagnostics); ok {
		tfkit.Save(ctx, &resp.State, resp.Identity, object, &resp.Diagnostics) // State from an older CLI has no identity.
	}
}

// Update only records adopt_existing and the letter case of a name.
func (*memberResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	tfkit.SavePlan(ctx, req, resp)
}

func (r *memberResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state := r.loadPair(ctx, req.State, &resp.Diagnostics)
	r.naturalKey().Delete(ctx, r.Client, req, resp, func() {
		tfkit.Failed(&resp.Diagnostics, "remove", state.label(), r.edit(state).remove(ctx, []string{state.member.ValueString()}))
		tfkit.WarnOfDoubt(&resp.Diagnostics, state.label(), r.Client.Doubt(state.teamID.ValueString()))
	})
}

func (n *naming) memberTakeover() tfkit.Takeover {
	foldID := func(ctx context.Context, _ tfkit.MovedState, resp *resource.MoveStateResponse) {
		n.setPairID(ctx, &resp.TargetState, &resp.Diagnostics)
	}
	return tfkit.Takeover{
		TypeName:    n.singleType(),
		ImportForms: []string{"team-ID/" + n.placeholder, "ORGANIZATION/" + n.findPlaceholder + "/TEAM"},
		Move:        tfkit.Move{From: "tfe_" + n.single, Version: 0, Finish: foldID},
	}
}

func (r *memberResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	given, forms := tfkit.ImportID(req), r.memberTakeover().ImportForms
	teamID, member, _ := strings.Cut(given, "/")
	if parts, ok := tfkit.SplitImportID(given, 3); ok {
		var err error
		if teamID, member, err = r.findPair(ctx, parts[0], parts[1], parts[2]); tfkit.ImportFailed(resp, given, err, forms...) {
			return
		}
	} else if !tfkit.IsID("team-", teamID) || !r.isKey(member) {
		tfkit.BadImportID(resp, given, forms...)
		return
	}
	tfkit.Imported(ctx, resp, map[string]string{"id": r.key.PairID(teamID, member), "team_id": teamID, r.argument: member})
}

func (r *memberResource) findPair(ctx context.Context, organization, person, teamName string) (teamID, member string, _ error) {
	team, err := r.Client.Teams().Find(ctx, organization, teamName)
	if err != nil {
		return "", "", err
	}
	found, err := r.find(r.Client.Members(), ctx, organization, person)
	if err == nil && r.key.Of(found) == "" {
		err = fmt.Errorf("%q has not accepted their invitation", person)
	}
	return team.ID, r.key.Of(found), err
}

func (r *memberResource) MoveState(context.Context) []resource.StateMover {
	return r.memberTakeover().Move.Movers()
}
