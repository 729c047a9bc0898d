package notification

import (
	"context"
	"net/url"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type settings struct {
	ID              types.String `tfsdk:"id"`
	Name            types.String `tfsdk:"name"`
	DestinationType types.String `tfsdk:"destination_type"`
	Enabled         types.Bool   `tfsdk:"enabled"`
	Triggers        types.Set    `tfsdk:"triggers"`
	EmailAddresses  types.Set    `tfsdk:"email_addresses"`
	EmailUserIDs    types.Set    `tfsdk:"email_user_ids"`
	URL             types.String `tfsdk:"url"`
	URLWO           types.String `tfsdk:"url_wo"`
	URLWOVersion    types.Int64  `tfsdk:"url_wo_version"`
	Token           types.String `tfsdk:"token"`
	TokenWO         types.String `tfsdk:"token_wo"`
	TokenWOVersion  types.Int64  `tfsdk:"token_wo_version"`
	AdoptExisting   types.Bool   `tfsdk:"adopt_existing"`
}

// model is a configuration of any owner. The stored forms differ from it only in a tag, so they convert to it and back.
type model struct {
	settings
	OwnerID types.String
}

type workspaceModel struct {
	settings
	OwnerID types.String `tfsdk:"workspace_id"`
}

type projectModel struct {
	settings
	OwnerID types.String `tfsdk:"project_id"`
}

type teamModel struct {
	settings
	OwnerID types.String `tfsdk:"team_id"`
}

type storedModel interface {
	workspaceModel | projectModel | teamModel
}

// secret is an argument together with its write-only form.
type secret struct {
	name             string
	plain, writeOnly types.String
	version          types.Int64
}

func (m model) url() secret   { return secret{"url", m.URL, m.URLWO, m.URLWOVersion} }
func (m model) token() secret { return secret{"token", m.Token, m.TokenWO, m.TokenWOVersion} }

// changeFrom is called on the configuration, the only place that holds a write-only value.
// It returns nil if there is nothing to send, and blank if the secret was removed.
func (s secret) changeFrom(prior secret) *string {
	switch {
	case s.version.IsNull() && prior.version.IsNull():
		return tfkit.ChangedString(s.plain, prior.plain)
	case s.version.IsNull():
		return new(s.plain.ValueString())
	case s.version.Equal(prior.version):
		return nil
	default:
		return new(s.writeOnly.ValueString())
	}
}

func (m model) label() string {
	return tfkit.Label("notification configuration", m.Name, m.ID) + " of " + m.OwnerID.ValueString()
}

func (m model) observed(n api.Notification) model {
	// A URL that was given as write-only must never reach state, although the server shows it.
	if justImported := m.Name.IsNull(); n.URL != "" && (justImported || !m.URL.IsNull()) {
		m.URL = types.StringValue(n.URL)
	}
	m.ID = types.StringValue(n.ID)
	m.Name = types.StringValue(n.Name)
	m.DestinationType = types.StringValue(n.DestinationType)
	m.Enabled = types.BoolValue(n.Enabled)
	m.Triggers = tfkit.StringSet(n.Triggers)
	m.EmailAddresses = tfkit.StringSet(n.EmailAddresses)
	m.EmailUserIDs = tfkit.StringSet(n.EmailUserIDs)
	return m
}

func (m model) changeFrom(prior, config model) api.NotificationChange {
	change := api.NotificationChange{
		Name:            tfkit.ChangedString(m.Name, prior.Name),
		DestinationType: tfkit.ChangedString(m.DestinationType, prior.DestinationType),
		Enabled:         tfkit.ChangedBool(m.Enabled, prior.Enabled),
		Triggers:        tfkit.ChangedStrings(m.Triggers, prior.Triggers),
		EmailAddresses:  tfkit.ChangedStrings(m.EmailAddresses, prior.EmailAddresses),
		EmailUserIDs:    tfkit.ChangedStrings(m.EmailUserIDs, prior.EmailUserIDs),
		Token:           config.token().changeFrom(prior.token()),
	}
	// A webhook cannot be without a URL, so an unset one is left alone.
	if address := config.url().changeFrom(prior.url()); address != nil && *address != "" {
		change.URL = address
	}
	if !tfkit.IsEmpty(change) {
		// The server may empty a list that an update leaves out.
		change.Triggers = wholeList(m.Triggers, change.Triggers)
		change.EmailAddresses = wholeList(m.EmailAddresses, change.EmailAddresses)
		change.EmailUserIDs = wholeList(m.EmailUserIDs, change.EmailUserIDs)
	}
	return change
}

// wholeList returns a list that has members, whether or not it changed.
func wholeList(planned types.Set, changed []string) []string {
	if len(planned.Elements()) > 0 {
		return tfkit.Strings(planned)
	}
	return changed
}

// hidingSecrets keeps the models' secrets out of errors. A failed test message may quote the URL,
// or only the path that makes it a secret.
func hidingSecrets(ctx context.Context, models ...model) context.Context {
	for _, m := range models {
		for _, address := range []string{m.URL.ValueString(), m.URLWO.ValueString()} {
			ctx = api.WithSecrets(ctx, address)
			if parsed, err := url.Parse(address); err == nil && len(parsed.RequestURI()) > 1 {
				ctx = api.WithSecrets(ctx, parsed.RequestURI())
			}
		}
		ctx = api.WithSecrets(ctx, m.Token.ValueString(), m.TokenWO.ValueString())
	}
	return ctx
}
