package agent

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type poolDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*poolDataSource)(nil)

type poolDataModel struct {
	tfkit.Lookup
	OrganizationScoped   types.Bool  `tfsdk:"organization_scoped"`
	AllowedWorkspaceIDs  types.Set   `tfsdk:"allowed_workspace_ids"`
	AllowedProjectIDs    types.Set   `tfsdk:"allowed_project_ids"`
	ExcludedWorkspaceIDs types.Set   `tfsdk:"excluded_workspace_ids"`
	WorkspaceIDs         types.Set   `tfsdk:"workspace_ids"`
	AgentCount           types.Int64 `tfsdk:"agent_count"`
}

func (*poolDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = tfkit.LookupSchema("agent pool", map[string]schema.Attribute{
		"organization_scoped":    tfkit.Result(types.BoolType, "Whether every workspace may use the pool."),
		"allowed_workspace_ids":  tfkit.Result(tfkit.StringSetType, "Workspaces that may use the pool."),
		"allowed_project_ids":    tfkit.Result(tfkit.StringSetType, "Projects whose workspaces may use the pool."),
		"excluded_workspace_ids": tfkit.Result(tfkit.StringSetType, "Workspaces that may not use the pool."),
		"workspace_ids":          tfkit.Result(tfkit.StringSetType, "Workspaces that use the pool."),
		"agent_count":            tfkit.Result(types.Int64Type, "Number of agents that are idle, busy or not heard from."),
	})
}

func (d *poolDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	m, ok := tfkit.Load[poolDataModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	pool, ok := tfkit.Find(ctx, m.Lookup, "agent pool", d.Client, &resp.Diagnostics, d.Client.AgentPools().Get, d.Client.AgentPools().ByName)
	if !ok {
		return
	}
	m.Found(pool.ID, pool.Name, pool.Organization)
	m.OrganizationScoped = types.BoolValue(pool.OrganizationScoped)
	m.AllowedWorkspaceIDs = tfkit.StringSet(pool.AllowedWorkspaceIDs)
	m.AllowedProjectIDs = tfkit.StringSet(pool.AllowedProjectIDs)
	m.ExcludedWorkspaceIDs = tfkit.StringSet(pool.ExcludedWorkspaceIDs)
	m.WorkspaceIDs = tfkit.StringSet(pool.WorkspaceIDs)
	m.AgentCount = types.Int64Value(pool.AgentCount)
	tfkit.Save(ctx, &resp.State, nil, m, &resp.Diagnostics)
}

type poolList struct{ tfkit.Resource[*api.Client] }

var _ list.ListResourceWithConfigure = (*poolList)(nil)

func (*poolList) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = tfkit.ListSchema("Lists the agent pools of an organization.", nil)
}

func (l *poolList) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	_, organization, ok := tfkit.LoadQuery[tfkit.Query](ctx, req, stream, l.Client)
	if !ok {
		return
	}
	stream.Results = tfkit.ListResults(ctx, req, "the agent pools of "+organization, l.Client.AgentPools().List(ctx, organization),
		func(pool api.AgentPool, m *poolModel) string {
			*m = m.observed(pool)
			return pool.Name
		})
}
