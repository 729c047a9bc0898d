package variableset

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type setDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*setDataSource)(nil)

type setDataModel struct {
	tfkit.Lookup
	settings
	WorkspaceIDs types.Set `tfsdk:"workspace_ids"`
	ProjectIDs   types.Set `tfsdk:"project_ids"`
	VariableIDs  types.Set `tfsdk:"variable_ids"`
}

func (*setDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = tfkit.LookupSchema("variable set", map[string]schema.Attribute{
		"description":       tfkit.Result(types.StringType, "What the set is for."),
		"global":            tfkit.Result(types.BoolType, "Whether the set applies to every workspace."),
		"priority":          tfkit.Result(types.BoolType, "Whether the set's values win over those of workspaces and runs."),
		"parent_project_id": tfkit.Result(types.StringType, "ID of the project that owns the set, or null if the organization does."),
		"workspace_ids":     tfkit.Result(tfkit.StringSetType, "Workspaces that the set is attached to directly."),
		"project_ids":       tfkit.Result(tfkit.StringSetType, "Projects that the set is attached to."),
		"stack_ids":         tfkit.Result(tfkit.StringSetType, "Terraform Stacks that the set is attached to."),
		"variable_ids":      tfkit.Result(tfkit.StringSetType, "The set's variables."),
	})
}

func (d *setDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	m, ok := tfkit.Load[setDataModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	if set, ok := tfkit.Find(ctx, m.Lookup, "variable set", d.Client, &resp.Diagnostics, d.Client.VariableSets().Get,
		d.Client.VariableSets().ByName); ok {
		m.Found(set.ID, set.Name, set.Organization)
		m.settings = settingsOf(set)
		m.WorkspaceIDs, m.ProjectIDs, m.VariableIDs = tfkit.StringSet(set.WorkspaceIDs), tfkit.StringSet(set.ProjectIDs),
			tfkit.StringSet(set.VariableIDs)
		tfkit.Save(ctx, &resp.State, nil, m, &resp.Diagnostics)
	}
}
