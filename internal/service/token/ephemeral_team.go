package token

import (
	"cmp"
	"context"
	"crypto/rand"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type ephemeralTeamToken struct{ tfkit.Ephemeral[*api.Client] }

var (
	_ ephemeral.EphemeralResourceWithConfigure = (*ephemeralTeamToken)(nil)
	_ ephemeral.EphemeralResourceWithClose     = (*ephemeralTeamToken)(nil)
)

type ephemeralTeamModel struct {
	ephemeralCommon
	TeamID      types.String `tfsdk:"team_id"`
	Description types.String `tfsdk:"description"`
}

func (*ephemeralTeamToken) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	attributes := ephemeralAttributes()
	attributes["team_id"] = schema.StringAttribute{
		Required: true, MarkdownDescription: "ID of the team.", Validators: []validator.String{tfkit.ID("")},
	}
	attributes["description"] = schema.StringAttribute{
		Optional: true, Validators: []validator.String{tfkit.NotBlank()},
		MarkdownDescription: "What the token is for. Random letters are added, so that two plans at once do not clash. Defaults to `Ephemeral`.",
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "A team's API token that never enters a plan or state. Every plan and every apply that uses it makes a new one, " +
			"and revokes it when done. The team's other tokens are left alone.",
		Attributes: attributes,
	}
}

func (e *ephemeralTeamToken) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	m, ok := tfkit.Load[ephemeralTeamModel](ctx, req.Config, &resp.Diagnostics)
	issued := tfkit.IssuedToken{
		OwnerID: m.TeamID.ValueString(), Description: cmp.Or(m.Description.ValueString(), "Ephemeral") + " " + rand.Text()[:10],
	}
	if ok && m.open(ctx, e.Client, api.TeamTokenPlace(issued.OwnerID, issued.Description), issued, resp) {
		resp.Diagnostics.Append(resp.Result.Set(ctx, &m)...)
	}
}

func (e *ephemeralTeamToken) Close(ctx context.Context, req ephemeral.CloseRequest, resp *ephemeral.CloseResponse) {
	tfkit.CloseToken(ctx, e.Client, req.Private, &resp.Diagnostics, "token", "team", func(ctx context.Context, t tfkit.IssuedToken) error {
		return e.Client.APITokens().Revoke(ctx, api.TeamTokenPlace(t.OwnerID, t.Description), t.ID)
	})
}
