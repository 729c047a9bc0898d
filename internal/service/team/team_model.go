package team

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const secret = "secret"

type teamModel struct {
	ID            types.String `tfsdk:"id"`
	Organization  types.String `tfsdk:"organization"`
	Name          types.String `tfsdk:"name"`
	Visibility    types.String `tfsdk:"visibility"`
	SSOTeamID     types.String `tfsdk:"sso_team_id"`
	MemberTokens  types.Bool   `tfsdk:"allow_member_token_management"`
	Access        types.Object `tfsdk:"organization_access"`
	AdoptExisting types.Bool   `tfsdk:"adopt_existing"`
}

func (*teamResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	visibility := tfkit.Choice("Who can find the team: only its members and the owners, or the whole organization.", secret, "organization")
	visibility.Default = nil // ModifyPlan applies it, to all teams but one.
	visibility.MarkdownDescription += " The owners team keeps what it has."
	resp.Schema = schema.Schema{
		MarkdownDescription: "A team, which gives its members rights in an organization. Deleting it also deletes its tokens and its access " +
			"to workspaces and projects. The `owners` team can be imported or adopted, but not renamed or deleted.",
		Attributes: map[string]schema.Attribute{
			"id":                            tfkit.StableString("ID of the team."),
			"organization":                  tfkit.OrganizationAttribute(),
			"name":                          tfkit.RequiredString("Name, unique in the organization.", tfkit.NotBlank()),
			"visibility":                    visibility,
			"sso_team_id":                   tfkit.OptionalString("What identifies the team in single sign-on, beside its name. Defaults to none."),
			"allow_member_token_management": tfkit.Bool("Let the team's members create and delete its tokens.", true),
			organizationAccess:              accessAttribute(),
			"adopt_existing":                tfkit.AdoptExisting("team of the same name"),
		},
	}
}

func (*teamResource) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema = tfkit.IdentitySchema()
}

func (m teamModel) label() string { return tfkit.Label("team", m.Name, m.ID) }

func (m teamModel) isOwners() bool { return m.Name.ValueString() == api.OwnersTeam }

// observed returns m with the server's values. A setting that the server lacks reads as its default.
func (m teamModel) observed(team api.Team) teamModel {
	m.ID, m.Name = types.StringValue(team.ID), types.StringValue(team.Name)
	m.Organization = tfkit.SameName(m.Organization, team.Organization)
	m.Visibility = types.StringValue(cmp.Or(team.Visibility, secret))
	m.SSOTeamID = tfkit.KeepBlank(m.SSOTeamID, team.SSOTeamID)
	m.MemberTokens = types.BoolValue(team.MemberTokens == nil || *team.MemberTokens)
	m.Access = accessObject(func(r right) types.Bool { return types.BoolValue(team.Access[r.apiName()] == "true") })
	return m
}

// changeFrom returns what to send so that prior becomes m.
func (m teamModel) changeFrom(prior teamModel) api.TeamChange {
	return api.TeamChange{
		Name:         tfkit.ChangedString(m.Name, prior.Name),
		Visibility:   tfkit.ChangedString(m.Visibility, prior.Visibility),
		SSOTeamID:    tfkit.ChangedString(m.SSOTeamID, prior.SSOTeamID),
		MemberTokens: tfkit.ChangedBool(m.MemberTokens, prior.MemberTokens),
		Access:       changedAccess(m.Access, prior.Access),
	}
}
