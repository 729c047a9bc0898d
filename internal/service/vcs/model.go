package vcs

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type model struct {
	ID                 types.String `tfsdk:"id"`
	Organization       types.String `tfsdk:"organization"`
	Name               types.String `tfsdk:"name"`
	ServiceProvider    types.String `tfsdk:"service_provider"`
	HTTPURL            types.String `tfsdk:"http_url"`
	APIURL             types.String `tfsdk:"api_url"`
	RSAPublicKey       types.String `tfsdk:"rsa_public_key"`
	AgentPoolID        types.String `tfsdk:"agent_pool_id"`
	OrganizationScoped types.Bool   `tfsdk:"organization_scoped"`
	AdoptExisting      types.Bool   `tfsdk:"adopt_existing"`
	OAuthTokenID       types.String `tfsdk:"oauth_token_id"`
	CallbackURL        types.String `tfsdk:"callback_url"`
	secrets
}

type secrets struct {
	Token               types.String `tfsdk:"oauth_token"`
	TokenWO             types.String `tfsdk:"oauth_token_wo"`
	TokenWOVersion      types.Int64  `tfsdk:"oauth_token_wo_version"`
	Key                 types.String `tfsdk:"key"`
	KeyWO               types.String `tfsdk:"key_wo"`
	KeyWOVersion        types.Int64  `tfsdk:"key_wo_version"`
	Secret              types.String `tfsdk:"secret"`
	SecretWO            types.String `tfsdk:"secret_wo"`
	SecretWOVersion     types.Int64  `tfsdk:"secret_wo_version"`
	PrivateKey          types.String `tfsdk:"private_key"`
	PrivateKeyWO        types.String `tfsdk:"private_key_wo"`
	PrivateKeyWOVersion types.Int64  `tfsdk:"private_key_wo_version"`
}

func (s secrets) token() tfkit.SecretArgument {
	return tfkit.SecretArgument{Name: "oauth_token", Plain: s.Token, WriteOnly: s.TokenWO, Version: s.TokenWOVersion}
}

func (s secrets) key() tfkit.SecretArgument {
	return tfkit.SecretArgument{Name: "key", Plain: s.Key, WriteOnly: s.KeyWO, Version: s.KeyWOVersion}
}

func (s secrets) secret() tfkit.SecretArgument {
	return tfkit.SecretArgument{Name: "secret", Plain: s.Secret, WriteOnly: s.SecretWO, Version: s.SecretWOVersion}
}

func (s secrets) privateKey() tfkit.SecretArgument {
	return tfkit.SecretArgument{Name: "private_key", Plain: s.PrivateKey, WriteOnly: s.PrivateKeyWO, Version: s.PrivateKeyWOVersion}
}

func (m model) label() string {
	return tfkit.Label(noun, tfkit.NullIfBlank(m.Name.ValueString()), m.ID)
}

func (m model) kind() api.OAuthClientKind {
	return api.OAuthClientKind{
		ServiceProvider: m.ServiceProvider.ValueString(), HTTPURL: m.HTTPURL.ValueString(), APIURL: m.APIURL.ValueString(),
	}
}

func (m model) observed(o api.OAuthClient) model {
	m.ID, m.Name = types.StringValue(o.ID), types.StringValue(o.Name)
	m.Organization = tfkit.SameName(m.Organization, o.Organization)
	m.ServiceProvider = types.StringValue(o.ServiceProvider)
	m.HTTPURL, m.APIURL = keepURL(m.HTTPURL, o.HTTPURL), keepURL(m.APIURL, o.APIURL)
	m.AgentPoolID = tfkit.KeepBlank(m.AgentPoolID, o.AgentPoolID)
	m.OrganizationScoped = types.BoolValue(o.ServesEveryProject())
	m.OAuthTokenID = types.StringValue(o.TokenID(m.OAuthTokenID.ValueString()))
	m.CallbackURL = types.StringValue(o.CallbackURL)
	if !tfkit.IsSet(m.RSAPublicKey) || strings.TrimSpace(m.RSAPublicKey.ValueString()) != strings.TrimSpace(o.RSAPublicKey) {
		m.RSAPublicKey = tfkit.NullIfBlank(o.RSAPublicKey)
	}
	// The server shows the key, but one that is write-only or not managed stays out of state.
	if m.Key.ValueString() != "" && o.Key != "" {
		m.Key = types.StringValue(o.Key)
	}
	return m
}

func keepURL(prior types.String, address string) types.String {
	if tfkit.IsSet(prior) && api.SameBaseURL(prior.ValueString(), address) {
		return prior
	}
	return types.StringValue(address)
}

func (m model) changeFrom(prior model, config secrets) api.OAuthClientChange {
	// A connection stops working without its credentials, so one that is removed is left alone.
	rotated := func(configured, stored tfkit.SecretArgument) string {
		if !configured.Differs(stored) {
			return ""
		}
		return configured.Value()
	}
	change := api.OAuthClientChange{
		Token: rotated(config.token(), prior.token()), Key: rotated(config.key(), prior.key()), Secret: rotated(config.secret(), prior.secret()),
		RSAPublicKey:       tfkit.ChangedString(m.RSAPublicKey, prior.RSAPublicKey),
		OrganizationScoped: tfkit.ChangedBool(m.OrganizationScoped, prior.OrganizationScoped),
		AgentPoolID:        tfkit.ChangedString(m.AgentPoolID, prior.AgentPoolID),
	}
	if name := tfkit.ChangedString(m.Name, prior.Name); name != nil {
		change.Name = api.SetOrClear(tfkit.NullIfBlank(*name).ValueStringPointer())
	}
	// The API does not promise to keep a pool that an update leaves out.
	if !tfkit.IsEmpty(change) && m.AgentPoolID.ValueString() != "" {
		change.AgentPoolID = m.AgentPoolID.ValueStringPointer()
	}
	change.PrivateKey = rotated(config.privateKey(), prior.privateKey())
	return change
}
