package token

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type ephemeralOrganizationToken struct{ tfkit.Ephemeral[*api.Client] }

var (
	_ ephemeral.EphemeralResourceWithConfigure = (*ephemeralOrganizationToken)(nil)
	_ ephemeral.EphemeralResourceWithClose     = (*ephemeralOrganizationToken)(nil)
)

type ephemeralOrganizationModel struct {
	ephemeralCommon
	Organization types.String `tfsdk:"organization"`
}

func (*ephemeralOrganizationToken) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	attributes := ephemeralAttributes()
	attributes["organization"] = schema.StringAttribute{
		Optional: true, Computed: true, Validators: []validator.String{tfkit.Name()},
		MarkdownDescription: "Name of the organization. Defaults to the provider's.",
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "An organization's API token that never enters a plan or state. Every plan and every apply that uses it makes " +
			"a new one, and revokes it when done. An organization can have only one token, so this fails while it has one that works, " +
			"and two plans at once can get in each other's way. An ephemeral `hcptf_team_token` has neither limit.",
		Attributes: attributes,
	}
}

func (e *ephemeralOrganizationToken) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	m, ok := tfkit.Load[ephemeralOrganizationModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	name, ok := tfkit.Organization(m.Organization, e.Client, &resp.Diagnostics)
	m.Organization = types.StringValue(name)
	if ok && m.open(ctx, e.Client, api.OrganizationTokenPlace(name), tfkit.IssuedToken{OwnerID: name}, resp) {
		resp.Diagnostics.Append(resp.Result.Set(ctx, &m)...)
	}
}

func (e *ephemeralOrganizationToken) Close(ctx context.Context, req ephemeral.CloseRequest, resp *ephemeral.CloseResponse) {
	revoke := func(ctx context.Context, t tfkit.IssuedToken) error {
		return e.Client.APITokens().Revoke(ctx, api.OrganizationTokenPlace(t.OwnerID), t.ID)
	}
	tfkit.CloseToken(ctx, e.Client, req.Private, &resp.Diagnostics, "token", "organization", revoke)
}
