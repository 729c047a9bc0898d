package project

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type projectDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*projectDataSource)(nil)

type dataModel struct {
	tfkit.Lookup
	Description                 types.String `tfsdk:"description"`
	AutoDestroyActivityDuration types.String `tfsdk:"auto_destroy_activity_duration"`
	DefaultExecutionMode        types.String `tfsdk:"default_execution_mode"`
	DefaultAgentPoolID          types.String `tfsdk:"default_agent_pool_id"`
	Tags                        types.Map    `tfsdk:"tags"`
}

func (*projectDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = tfkit.LookupSchema("project", map[string]schema.Attribute{
		"description":                    tfkit.Result(types.StringType, "What the project is for."),
		"auto_destroy_activity_duration": tfkit.Result(types.StringType, "Inactivity after which its workspaces are destroyed, or null."),
		"default_execution_mode":         tfkit.Result(types.StringType, "Where its workspaces run, whether set here or inherited."),
		"default_agent_pool_id":          tfkit.Result(types.StringType, "Agent pool for the `agent` mode, or null."),
		"tags":                           tfkit.Result(tfkit.StringMapType, "Key/value tags."),
	})
}

func (d *projectDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	m, ok := tfkit.Load[dataModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	project, ok := tfkit.Find(ctx, m.Lookup, "project", d.Client, &resp.Diagnostics, d.Client.Projects().Get, d.Client.Projects().ByName)
	if !ok {
		return
	}
	m.Found(project.ID, project.Name, project.Organization)
	m.Description = types.StringValue(project.Description)
	m.AutoDestroyActivityDuration = tfkit.NullIfBlank(project.AutoDestroyActivityDuration)
	m.DefaultExecutionMode = tfkit.NullIfBlank(project.DefaultExecutionMode)
	m.DefaultAgentPoolID = tfkit.NullIfBlank(project.DefaultAgentPoolID)
	m.Tags = tfkit.StringMap(project.Tags.Direct)
	tfkit.Save(ctx, &resp.State, nil, m, &resp.Diagnostics)
}
