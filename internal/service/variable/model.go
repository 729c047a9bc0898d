package variable

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var categories = []string{"terraform", "env"}

type model struct {
	ID             types.String `tfsdk:"id"`
	WorkspaceID    types.String `tfsdk:"workspace_id"`
	VariableSetID  types.String `tfsdk:"variable_set_id"`
	Key            types.String `tfsdk:"key"`
	Category       types.String `tfsdk:"category"`
	Description    types.String `tfsdk:"description"`
	HCL            types.Bool   `tfsdk:"hcl"`
	Sensitive      types.Bool   `tfsdk:"sensitive"`
	Value          types.String `tfsdk:"value"`
	ValueWO        types.String `tfsdk:"value_wo"`
	ValueWOVersion types.Int64  `tfsdk:"value_wo_version"`
	ReadableValue  types.String `tfsdk:"readable_value"`
	VersionID      types.String `tfsdk:"version_id"`
	ValueID        types.String `tfsdk:"value_id"`
	AdoptExisting  types.Bool   `tfsdk:"adopt_existing"`
}

func (m model) ownerID() string {
	return cmp.Or(m.WorkspaceID.ValueString(), m.VariableSetID.ValueString())
}

func (m model) owner() api.Parent {
	if m.WorkspaceID.IsNull() {
		return api.InVariableSet(m.ownerID())
	}
	return api.InWorkspace(m.ownerID())
}

func (m model) label() string { return tfkit.Label("variable", m.Key, m.ID) + " of " + m.ownerID() }

// hidingValue keeps the value out of errors. A plain one may have come from a secret too.
func (m model) hidingValue(ctx context.Context) context.Context {
	if value := m.Value.ValueString(); m.Sensitive.ValueBool() || api.MayBeSecret(value) {
		ctx = api.WithSecrets(ctx, value)
	}
	return api.WithSecrets(ctx, m.ValueWO.ValueString())
}

// observed returns m with the server's values. A value that is sensitive or was write-only stays as it is.
func (m model) observed(v api.Variable) model {
	writeOnly := m.Value.IsNull() && (tfkit.IsSet(m.ValueWOVersion) || tfkit.IsSet(m.VersionID))
	m.ReadableValue = types.StringNull()
	if !v.Sensitive && !writeOnly {
		m.Value, m.ReadableValue = types.StringValue(v.Value), types.StringValue(v.Value)
	}
	m.ID = types.StringValue(v.ID)
	m.Key = types.StringValue(v.Key)
	m.Category = types.StringValue(v.Category)
	m.Description = types.StringValue(v.Description)
	m.HCL = types.BoolValue(v.HCL)
	m.Sensitive = types.BoolValue(v.Sensitive)
	m.VersionID = tfkit.NullIfBlank(v.VersionID)
	if !tfkit.IsSet(m.ValueID) {
		m.ValueID = firstValueID(v)
	}
	return m
}

// hidesValue reports whether the value cannot be compared with the server's.
func (m model) hidesValue() bool { return m.Sensitive.ValueBool() || m.Value.IsNull() }

func (m model) editedSince(v api.Variable) bool {
	return tfkit.IsSet(m.VersionID) && m.VersionID.ValueString() != v.VersionID
}

// refreshed is observed, plus the only sign of an outside edit to a hidden value: its version.
// Forgetting the value then makes the next plan write it again.
func (m model) refreshed(v api.Variable) model {
	current, edited := m.observed(v), m.editedSince(v)
	if tfkit.IsSet(m.ValueID) && current.mayDifferForRuns(m, edited) {
		current.ValueID = m.nextValueID(v)
	}
	if edited {
		current = current.withoutHiddenValue()
	}
	return current
}

func (m model) withoutHiddenValue() model {
	m.ValueWOVersion = types.Int64Null()
	if m.Sensitive.ValueBool() {
		m.Value = types.StringNull()
	}
	return m
}

// changeFrom returns what to send so that prior becomes m. Write-only values are in config alone.
func (m model) changeFrom(prior, config model) api.VariableChange {
	change := api.VariableChange{
		Key:         tfkit.ChangedString(m.Key, prior.Key),
		Category:    tfkit.ChangedString(m.Category, prior.Category),
		Description: tfkit.ChangedString(m.Description, prior.Description),
		HCL:         tfkit.ChangedBool(m.HCL, prior.HCL),
		Sensitive:   tfkit.ChangedBool(m.Sensitive, prior.Sensitive),
	}
	if !config.Value.IsNull() && !m.Value.Equal(prior.Value) {
		change.Value = m.Value.ValueStringPointer()
	} else if !m.ValueWOVersion.IsNull() && !m.ValueWOVersion.Equal(prior.ValueWOVersion) {
		change.Value = new(config.ValueWO.ValueString())
	}
	return change
}
