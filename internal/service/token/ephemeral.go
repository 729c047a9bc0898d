package token

import (
	"context"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// ephemeralLifetime ends a token that a killed process could not revoke.
const ephemeralLifetime = 24 * time.Hour

type ephemeralCommon struct {
	ID        types.String `tfsdk:"id"`
	ExpiredAt types.String `tfsdk:"expired_at"`
	Token     types.String `tfsdk:"token"`
	CreatedAt types.String `tfsdk:"created_at"`
}

func ephemeralAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"expired_at": schema.StringAttribute{
			Optional: true, Computed: true, Validators: []validator.String{isExpiry()},
			MarkdownDescription: "When the token stops working if it was not revoked, as after a crash, in RFC 3339 form. " +
				"Defaults to 24 hours after it is made.",
		},
		"id":         schema.StringAttribute{Computed: true, MarkdownDescription: "ID of the token."},
		"token":      schema.StringAttribute{Computed: true, Sensitive: true, MarkdownDescription: "The secret to present to the API."},
		"created_at": schema.StringAttribute{Computed: true, MarkdownDescription: "When the token was made, in RFC 3339 form."},
	}
}

// open makes a token and fills m with it. It never ends a token that works: a mere plan opens it, before anyone could heed a warning.
func (m *ephemeralCommon) open(
	ctx context.Context, client *api.Client, place api.TokenPlace, issued tfkit.IssuedToken, resp *ephemeral.OpenResponse,
) (ok bool) {
	if refusePast(client, m.ExpiredAt, &resp.Diagnostics) {
		return false
	}
	wanted := api.NewAPIToken{Place: place, ExpiresAt: timeOf(m.ExpiredAt)}
	if wanted.ExpiresAt.IsZero() {
		wanted.ExpiresAt = time.Now().Add(ephemeralLifetime)
	}
	token, err := createInPlace(ctx, client, wanted, &resp.Diagnostics, func(string) bool { return false })
	if standIn, needed := tfkit.TokenStandIn(err); needed {
		m.show(standIn, standIn, standIn, standIn)
		return true
	}
	if _, inTheWay := tfkit.Existing(err); inTheWay {
		err = fmt.Errorf("%w, and an ephemeral token would end that one on every plan. Use an ephemeral hcptf_team_token instead, "+
			"of which there can be many. If nothing needs that token, as when a crash left it behind, revoke it", err)
	}
	if tfkit.Failed(&resp.Diagnostics, "create", "an ephemeral "+place.String(), err) {
		return false
	}
	issued.ID = token.ID
	issued.RevokeOnClose(ctx, resp.Private, &resp.Diagnostics)
	m.show(types.StringValue(token.ID), types.StringValue(token.Secret), tfkit.TokenTime(token.CreatedAt), tfkit.TokenTime(token.ExpiresAt))
	return true
}

func (m *ephemeralCommon) show(id, secret, createdAt, expiredAt types.String) {
	m.ID, m.Token, m.CreatedAt = id, secret, createdAt
	if m.ExpiredAt.IsNull() {
		m.ExpiredAt = expiredAt
	}
}
