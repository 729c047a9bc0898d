package agent

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type ephemeralToken struct{ tfkit.Ephemeral[*api.Client] }

var (
	_ ephemeral.EphemeralResourceWithConfigure = (*ephemeralToken)(nil)
	_ ephemeral.EphemeralResourceWithClose     = (*ephemeralToken)(nil)
)

type ephemeralTokenModel struct {
	AgentPoolID   types.String `tfsdk:"agent_pool_id"`
	Description   types.String `tfsdk:"description"`
	RevokeOnClose types.Bool   `tfsdk:"revoke_on_close"`
	ID            types.String `tfsdk:"id"`
	Token         types.String `tfsdk:"token"`
	CreatedAt     types.String `tfsdk:"created_at"`
}

func (*ephemeralToken) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "An agent token that never enters a plan or state. Every plan and every apply that uses it makes a new one.",
		Attributes: map[string]schema.Attribute{
			"agent_pool_id": schema.StringAttribute{
				Required: true, MarkdownDescription: "ID of the pool.", Validators: []validator.String{tfkit.ID("apool-")},
			},
			"description": schema.StringAttribute{
				Required: true, MarkdownDescription: "What the token is for.", Validators: []validator.String{stringvalidator.LengthAtLeast(1)},
			},
			"revoke_on_close": schema.BoolAttribute{
				Optional: true, Computed: true,
				MarkdownDescription: "Revoke the token when the plan or apply has no more use for it. With `false`, every plan and every apply " +
					"leaves a valid token behind that nothing tracks. Defaults to `true`.",
			},
			"id":         schema.StringAttribute{Computed: true, MarkdownDescription: "ID of the token."},
			"token":      schema.StringAttribute{Computed: true, Sensitive: true, MarkdownDescription: "The secret that agents present."},
			"created_at": schema.StringAttribute{Computed: true, MarkdownDescription: "When the token was made, in RFC 3339 form."},
		},
	}
}

func (e *ephemeralToken) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	m, ok := tfkit.Load[ephemeralTokenModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	if m.RevokeOnClose.IsNull() {
		m.RevokeOnClose = types.BoolValue(true)
	}
	poolID := m.AgentPoolID.ValueString()
	token, err := e.Client.AgentTokens().Create(ctx, poolID, m.Description.ValueString())
	if standIn, needed := tfkit.TokenStandIn(err); needed {
		m.ID, m.Token, m.CreatedAt = standIn, standIn, standIn
		resp.Diagnostics.Append(resp.Result.Set(ctx, &m)...)
		return
	}
	if tfkit.Failed(&resp.Diagnostics, "create", tokenModel{AgentPoolID: m.AgentPoolID, Description: m.Description}.label(), err) {
		return
	}

	if m.RevokeOnClose.ValueBool() {
		tfkit.IssuedToken{OwnerID: poolID, ID: token.ID}.RevokeOnClose(ctx, resp.Private, &resp.Diagnostics)
	}
	m.ID, m.Token = types.StringValue(token.ID), types.StringValue(token.Token)
	m.CreatedAt = tfkit.TokenTime(token.CreatedAt)
	resp.Diagnostics.Append(resp.Result.Set(ctx, &m)...)
}

func (e *ephemeralToken) Close(ctx context.Context, req ephemeral.CloseRequest, resp *ephemeral.CloseResponse) {
	tfkit.CloseToken(ctx, e.Client, req.Private, &resp.Diagnostics, "agent token", "pool",
		func(ctx context.Context, t tfkit.IssuedToken) error {
			return e.Client.AgentTokens().Revoke(ctx, t.OwnerID, t.ID)
		})
}
