package agent

import (
	"context"
	"encoding/json"
	"errors"
	"time"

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

// tokenToRevoke is what Open leaves for Close.
type tokenToRevoke struct{ PoolID, ID string }

const tokenToRevokeKey = "revoke"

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
	if _, postponed := errors.AsType[*api.UnknownSettingsError](err); postponed {
		// OpenTofu refuses an unknown result. A stand-in does as well, since the apply opens the token afresh.
		standIn := types.StringValue("(known after apply)")
		m.ID, m.Token, m.CreatedAt = standIn, standIn, standIn
		resp.Diagnostics.Append(resp.Result.Set(ctx, &m)...)
		return
	}
	if tfkit.Failed(&resp.Diagnostics, "create", tokenModel{AgentPoolID: m.AgentPoolID, Description: m.Description}.label(), err) {
		return
	}

	if m.RevokeOnClose.ValueBool() {
		encoded, _ := json.Marshal(tokenToRevoke{poolID, token.ID}) // Strings always encode.
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, tokenToRevokeKey, encoded)...)
	}
	m.ID, m.Token = types.StringValue(token.ID), types.StringValue(token.Token)
	m.CreatedAt = types.StringValue(token.CreatedAt.UTC().Format(time.RFC3339))
	resp.Diagnostics.Append(resp.Result.Set(ctx, &m)...)
}

func (e *ephemeralToken) Close(ctx context.Context, req ephemeral.CloseRequest, resp *ephemeral.CloseResponse) {
	var token tokenToRevoke
	if stored, _ := req.Private.GetKey(ctx, tokenToRevokeKey); json.Unmarshal(stored, &token) != nil {
		return
	}
	// Nothing else knows of the token, so even an interrupted operation revokes it.
	ctx, cancel := e.Client.WithGrace(ctx)
	defer cancel()
	if err := e.Client.AgentTokens().Revoke(ctx, token.PoolID, token.ID); err != nil {
		resp.Diagnostics.AddError("Cannot revoke ephemeral agent token "+token.ID+" of "+token.PoolID,
			tfkit.Sentence(err)+"\n\nThe token may still be valid, and nothing will try again. Revoke it in the pool's settings.")
	}
}
