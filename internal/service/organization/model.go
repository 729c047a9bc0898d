package organization

import (
	"cmp"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const (
	twoWeeksInMinutes = 20160
	passwordPolicy    = "password"
	twoFactorPolicy   = "two_factor_mandatory"
)

// settings is what the resource and the data source have in common.
type settings struct {
	Email                     types.String `tfsdk:"email"`
	SessionTimeout            types.Int64  `tfsdk:"session_timeout_minutes"`
	SessionRemember           types.Int64  `tfsdk:"session_remember_minutes"`
	AuthPolicy                types.String `tfsdk:"collaborator_auth_policy"`
	OwnersSAMLRoleID          types.String `tfsdk:"owners_team_saml_role_id"`
	CostEstimation            types.Bool   `tfsdk:"cost_estimation_enabled"`
	PassingStatuses           types.Bool   `tfsdk:"send_passing_statuses_for_untriggered_speculative_plans"`
	AggregatedStatuses        types.Bool   `tfsdk:"aggregated_commit_status_enabled"`
	SpeculativePlanManagement types.Bool   `tfsdk:"speculative_plan_management_enabled"`
	AssessmentsEnforced       types.Bool   `tfsdk:"assessments_enforced"`
	AllowForceDelete          types.Bool   `tfsdk:"allow_force_delete_workspaces"`
	UserTokens                types.Bool   `tfsdk:"user_tokens_enabled"`
	EnforceHYOK               types.Bool   `tfsdk:"enforce_hyok"`
	Stacks                    types.Bool   `tfsdk:"stacks_enabled"`
	MaxTTL                    types.Bool   `tfsdk:"max_ttl_enabled"`
}

func valueOr[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}

// settingsOf gives a setting that the server lacks its default, so that only asking for another value is an error.
func settingsOf(s api.OrganizationSettings) settings {
	return settings{
		Email:                     types.StringValue(valueOr(s.Email, "")),
		SessionTimeout:            minutesOf(s.SessionTimeout),
		SessionRemember:           minutesOf(s.SessionRemember),
		AuthPolicy:                types.StringValue(cmp.Or(valueOr(s.AuthPolicy, ""), passwordPolicy)),
		OwnersSAMLRoleID:          types.StringValue(valueOr(s.OwnersSAMLRoleID, "")),
		CostEstimation:            types.BoolValue(valueOr(s.CostEstimation, false)),
		PassingStatuses:           types.BoolValue(valueOr(s.PassingStatuses, false)),
		AggregatedStatuses:        types.BoolValue(valueOr(s.AggregatedStatuses, false)),
		SpeculativePlanManagement: types.BoolValue(valueOr(s.SpeculativePlanManagement, true)),
		AssessmentsEnforced:       types.BoolValue(valueOr(s.AssessmentsEnforced, false)),
		AllowForceDelete:          types.BoolValue(valueOr(s.AllowForceDelete, false)),
		UserTokens:                types.BoolValue(valueOr(s.UserTokens, true)),
		EnforceHYOK:               types.BoolValue(valueOr(s.EnforceHYOK, false)),
		Stacks:                    types.BoolValue(valueOr(s.Stacks, false)),
		MaxTTL:                    types.BoolValue(valueOr(s.MaxTTL, false)),
	}
}

func minutesOf(minutes *int64) types.Int64 {
	return types.Int64Value(cmp.Or(valueOr(minutes, 0), twoWeeksInMinutes))
}

// changeFrom returns what to send so that prior becomes s.
func (s settings) changeFrom(prior settings) api.OrganizationSettings {
	return api.OrganizationSettings{
		Email:                     tfkit.ChangedString(s.Email, prior.Email),
		SessionTimeout:            changedMinutes(s.SessionTimeout, prior.SessionTimeout),
		SessionRemember:           changedMinutes(s.SessionRemember, prior.SessionRemember),
		AuthPolicy:                tfkit.ChangedString(s.AuthPolicy, prior.AuthPolicy),
		OwnersSAMLRoleID:          tfkit.ChangedString(s.OwnersSAMLRoleID, prior.OwnersSAMLRoleID),
		CostEstimation:            tfkit.ChangedBool(s.CostEstimation, prior.CostEstimation),
		PassingStatuses:           tfkit.ChangedBool(s.PassingStatuses, prior.PassingStatuses),
		AggregatedStatuses:        tfkit.ChangedBool(s.AggregatedStatuses, prior.AggregatedStatuses),
		SpeculativePlanManagement: tfkit.ChangedBool(s.SpeculativePlanManagement, prior.SpeculativePlanManagement),
		AssessmentsEnforced:       tfkit.ChangedBool(s.AssessmentsEnforced, prior.AssessmentsEnforced),
		AllowForceDelete:          tfkit.ChangedBool(s.AllowForceDelete, prior.AllowForceDelete),
		UserTokens:                tfkit.ChangedBool(s.UserTokens, prior.UserTokens),
		EnforceHYOK:               tfkit.ChangedBool(s.EnforceHYOK, prior.EnforceHYOK),
		Stacks:                    tfkit.ChangedBool(s.Stacks, prior.Stacks),
		MaxTTL:                    tfkit.ChangedBool(s.MaxTTL, prior.MaxTTL),
	}
}

func changedMinutes(planned, prior types.Int64) *int64 {
	if planned.Equal(prior) {
		return nil
	}
	return planned.ValueInt64Pointer()
}

type model struct {
	settings
	ID               types.String `tfsdk:"id"`
	Name             types.String `tfsdk:"name"`
	ExternalID       types.String `tfsdk:"external_id"`
	DefaultProjectID types.String `tfsdk:"default_project_id"`
	DeletionPolicy   types.String `tfsdk:"deletion_policy"`
	AdoptExisting    types.Bool   `tfsdk:"adopt_existing"`
}

func (m model) label() string { return tfkit.Label("organization", m.Name, m.ID) }

// observed returns m with the server's values. Client-side settings and spellings survive.
func (m model) observed(o api.Organization) model {
	email := tfkit.SameName(m.Email, valueOr(o.Email, ""))
	m.settings = settingsOf(o.OrganizationSettings)
	m.ID, m.Name, m.Email = tfkit.SameName(m.ID, o.Name), tfkit.SameName(m.Name, o.Name), email
	m.ExternalID, m.DefaultProjectID = tfkit.NullIfBlank(o.ExternalID), tfkit.NullIfBlank(o.DefaultProjectID)
	return m
}
