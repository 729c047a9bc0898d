package runtask

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type taskDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*taskDataSource)(nil)

type lookupModel struct {
	tfkit.Lookup
	Description types.String `tfsdk:"description"`
	URL         types.String `tfsdk:"url"`
	Category    types.String `tfsdk:"category"`
	Enabled     types.Bool   `tfsdk:"enabled"`
}

func (*taskDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = tfkit.LookupSchema("run task", map[string]schema.Attribute{
		"description": tfkit.Result(types.StringType, "What the task is for."),
		"url":         tfkit.Result(types.StringType, "Where the server sends the task's requests."),
		"category":    tfkit.Result(types.StringType, "Kind of task."),
		"enabled":     tfkit.Result(types.BoolType, "Whether runs call the task."),
	})
}

func (d *taskDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	m, ok := tfkit.Load[lookupModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	if task, ok := tfkit.Find(ctx, m.Lookup, "run task", d.Client, &resp.Diagnostics, d.Client.RunTasks().Get,
		d.Client.RunTasks().ByName); ok {
		m.Found(task.ID, task.Name, task.Organization)
		m.Description, m.URL = types.StringValue(task.Description), types.StringValue(task.URL)
		m.Category, m.Enabled = types.StringValue(task.Category), types.BoolValue(task.Enabled)
		tfkit.Save(ctx, &resp.State, nil, m, &resp.Diagnostics)
	}
}
