package token

import (
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type common struct {
	ID              types.String `tfsdk:"id"`
	ExpiredAt       types.String `tfsdk:"expired_at"`
	Revision        types.String `tfsdk:"revision"`
	ForceRegenerate types.Bool   `tfsdk:"force_regenerate"`
	Token           types.String `tfsdk:"token"`
	CreatedAt       types.String `tfsdk:"created_at"`
}

// model is either kind of token. The stored forms differ from it only in their tags, so they convert to it and back.
type model struct {
	common
	Owner, Description types.String
}

type teamModel struct {
	common
	Owner       types.String `tfsdk:"team_id"`
	Description types.String `tfsdk:"description"`
}

type organizationModel struct {
	common
	Owner       types.String `tfsdk:"organization"`
	Description types.String `tfsdk:"-"`
}

type storedModel interface{ teamModel | organizationModel }

func commonAttributes(overlap string) map[string]schema.Attribute {
	expiry := tfkit.UnmanagedString("When the token stops working, in RFC 3339 form, such as `2030-01-31T00:00:00Z`. "+
		"Another time replaces the resource. Without one the server decides: two years, or never on an older server. "+
		"Once the token has expired, the next plan makes a new one.", isExpiry())
	return map[string]schema.Attribute{
		"id":         tfkit.StableString("ID of the token."),
		"expired_at": expiry,
		"revision":   tfkit.TokenRevision(overlap),
		"force_regenerate": tfkit.Bool("On create, revoke a token that is in the way instead of failing. Whatever uses that token "+
			"loses its access. Changing this later rotates nothing; use `revision` for that.", false),
		"token":      tfkit.TokenSecret("The secret to present to the API."),
		"created_at": tfkit.StableString("When the token was made, in RFC 3339 form."),
	}
}

// isExpiry accepts blank too, which modules pass for no expiry of their own.
func isExpiry() validator.String {
	return tfkit.Rule("be a time in RFC 3339 form, such as 2030-01-31T00:00:00Z", func(text string) bool {
		return text == "" || !timeOf(types.StringValue(text)).IsZero()
	})
}

// timeOf is zero unless text holds a time. It drops parts of a second, as the request does.
func timeOf(text types.String) time.Time {
	moment, _ := time.Parse(time.RFC3339, text.ValueString())
	return moment.Truncate(time.Second)
}

// tokenID is blank after a move, while state still has the owner's ID that hashicorp/tfe puts there.
func (m model) tokenID() string {
	if m.ID.Equal(m.Owner) {
		return ""
	}
	return m.ID.ValueString()
}

func (m model) placeIsKnown() bool { return tfkit.FullyKnown(m.Owner, m.Description) }

func (m model) observed(token api.APIToken) model {
	m.ID, m.CreatedAt = types.StringValue(token.ID), tfkit.TokenTime(token.CreatedAt)
	if blank := types.StringValue(""); !m.ExpiredAt.Equal(blank) && !timeOf(m.ExpiredAt).Equal(token.ExpiresAt.Truncate(time.Second)) {
		m.ExpiredAt = tfkit.TokenTime(token.ExpiresAt)
	}
	return m
}
