package team

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type membershipResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure   = (*membershipResource)(nil)
	_ resource.ResourceWithIdentity    = (*membershipResource)(nil)
	_ resource.ResourceWithImportState = (*membershipResource)(nil)
	_ resource.ResourceWithModifyPlan  = (*membershipResource)(nil)
	_ resource.ResourceWithMoveState   = (*membershipResource)(nil)
)

const usernameText = "The user's name, or `\"\"` while they have no account."

var (
	membershipKey = tfkit.NaturalKey{Noun: "membership", Arguments: []string{"organization", "email"}, AnyCase: []string{"email"}}
	emailPattern  = regexp.MustCompile(`^[^@\s,<>]+@[^@\s,<>]+$`)
)

type membershipModel struct {
	ID            types.String `tfsdk:"id"`
	Organization  types.String `tfsdk:"organization"`
	Email         types.String `tfsdk:"email"`
	UserID        types.String `tfsdk:"user_id"`
	Username      types.String `tfsdk:"username"`
	Status        types.String `tfsdk:"status"`
	AdoptExisting types.Bool   `tfsdk:"adopt_existing"`
}

func (m membershipModel) label() string { return tfkit.Label("membership", m.Email, m.ID) }

func (m membershipModel) observed(member api.Member) membershipModel {
	m.ID, m.UserID = types.StringValue(member.ID), types.StringValue(member.UserID)
	m.Organization, m.Email = tfkit.SameName(m.Organization, member.Organization), tfkit.SameName(m.Email, member.Email)
	m.Username, m.Status = types.StringValue(member.Username), types.StringValue(member.Status)
	return m
}

func (*membershipResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Invites someone to an organization by email. They can be put on teams at once, and get those teams' rights " +
			"when they accept. Destroying it takes them out of the organization and all its teams.",
		Attributes: map[string]schema.Attribute{
			"id":           tfkit.StableString("ID of the membership."),
			"organization": tfkit.OrganizationAttribute(),
			"email": replacingInAnyCase(tfkit.RequiredString("Address to invite. If the user later changes theirs, the plan asks for the new one.",
				tfkit.Rule("be one email address, such as ada@example.com", emailPattern.MatchString))),
			"user_id":        tfkit.StableString("ID of the user."),
			"username":       tfkit.StableString(usernameText),
			"status":         tfkit.StableString("`active`, or `invited` until the user accepts."),
			"adopt_existing": tfkit.AdoptExisting("membership or invitation for the same address"),
		},
	}
}

func (*membershipResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}

func (r *membershipResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[membershipModel](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	tfkit.CreateOrAdopt(ctx, r.Client, membershipKey, req, resp, tfkit.Creation[membershipModel]{
		TypeName: membershipType, Label: plan.label(),
		Make: func() (membershipModel, error) {
			member, err := r.Client.Members().Invite(ctx, plan.Organization.ValueString(), plan.Email.ValueString())
			return plan.observed(member), explainMembershipRefusal(err)
		},
		Adopt: func(id string) (before, after membershipModel, err error) {
			member, err := r.Client.Members().Get(ctx, id)
			return plan.observed(member), plan.observed(member), err
		},
	})
}

func explainMembershipRefusal(err error) error {
	if errors.Is(err, api.ErrNotFound) || errors.Is(err, api.ErrForbidden) {
		return fmt.Errorf("%w.\n\nThe token needs manage_membership. In HCP Europe, members are managed in HCP instead", err)
	}
	return err
}

func (r *membershipResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[membershipModel](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	member, err := r.Client.Members().Refresh(ctx, state.Organization.ValueString(), state.ID.ValueString())
	if tfkit.Refreshed(ctx, resp, state.label(), err) {
		observed := state.observed(member)
		if !state.Email.IsNull() && !observed.Email.Equal(state.Email) {
			noteFormerEmail(ctx, resp.Private, state.Email.ValueString(), &resp.Diagnostics)
		}
		tfkit.Save(ctx, &resp.State, resp.Identity, observed, &resp.Diagnostics)
	}
}

// Update only records adopt_existing and the letter case of the address.
func (*membershipResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	tfkit.SavePlan(ctx, req, resp)
}

func (r *membershipResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	membershipKey.Delete(ctx, r.Client, req, resp, func() {
		state, ok := tfkit.Load[membershipModel](ctx, req.State, &resp.Diagnostics)
		if !ok {
			return
		}
		err := r.Client.Members().Delete(ctx, state.Organization.ValueString(), state.ID.ValueString())
		if errors.Is(err, api.ErrForbidden) || errors.Is(err, api.ErrInvalid) {
			err = fmt.Errorf("%w.\n\nOwners cannot remove themselves, and the last owner cannot be removed. %s", err, howToForget(membershipType))
		}
		tfkit.Failed(&resp.Diagnostics, "delete", state.label(), err)
	})
}

var membershipTakeover = tfkit.Takeover{
	TypeName:    membershipType,
	ImportForms: []string{"ou-ID", "ORGANIZATION/EMAIL"},
	Move:        tfkit.Move{From: "tfe_organization_membership", Version: 0},
}

func (r *membershipResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	tfkit.ImportByIDOrName(ctx, req, resp, "ou-", membershipTakeover.ImportForms, func(organization, email string) (string, error) {
		member, err := r.Client.Members().ByEmail(ctx, organization, email)
		return member.ID, err
	})
}

func (*membershipResource) MoveState(context.Context) []resource.StateMover {
	return membershipTakeover.Move.Movers()
}
