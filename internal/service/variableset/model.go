package variableset

import (
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// settings is what the resource and the data source have in common.
type settings struct {
	Description     types.String `tfsdk:"description"`
	Global          types.Bool   `tfsdk:"global"`
	Priority        types.Bool   `tfsdk:"priority"`
	ParentProjectID types.String `tfsdk:"parent_project_id"`
	StackIDs        types.Set    `tfsdk:"stack_ids"`
}

func settingsOf(set api.VariableSet) settings {
	return settings{
		Description:     types.StringValue(set.Description),
		Global:          types.BoolValue(set.Global),
		Priority:        types.BoolValue(set.Priority),
		ParentProjectID: tfkit.NullIfBlank(set.ParentProjectID),
		StackIDs:        tfkit.StringSet(set.StackIDs),
	}
}

type setModel struct {
	settings
	ID            types.String `tfsdk:"id"`
	Organization  types.String `tfsdk:"organization"`
	Name          types.String `tfsdk:"name"`
	WorkspaceIDs  types.Set    `tfsdk:"workspace_ids"`
	AdoptExisting types.Bool   `tfsdk:"adopt_existing"`
}

func (m setModel) label() string { return tfkit.Label("variable set", m.Name, m.ID) }

func (m setModel) observed(set api.VariableSet) setModel {
	m.ID, m.Name, m.settings = types.StringValue(set.ID), types.StringValue(set.Name), settingsOf(set)
	m.Organization = tfkit.SameName(m.Organization, set.Organization)
	if !m.managedWorkspaces().IsNull() {
		m.WorkspaceIDs = tfkit.StringSet(set.WorkspaceIDs)
	}
	return m
}

func (m setModel) changeFrom(prior setModel) api.VariableSetChange {
	return api.VariableSetChange{
		Name:            tfkit.ChangedString(m.Name, prior.Name),
		Description:     tfkit.ChangedString(m.Description, prior.Description),
		Global:          tfkit.ChangedBool(m.Global, prior.Global),
		Priority:        tfkit.ChangedBool(m.Priority, prior.Priority),
		ParentProjectID: tfkit.ChangedString(m.ParentProjectID, prior.ParentProjectID),
		StackIDs:        tfkit.ChangedStrings(m.StackIDs, prior.StackIDs),
	}
}
