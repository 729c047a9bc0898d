package demand

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/collector"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type dataSource struct{ tfkit.DataSource[*api.Client] }

var (
	_ datasource.DataSourceWithConfigure      = (*dataSource)(nil)
	_ datasource.DataSourceWithValidateConfig = (*dataSource)(nil)
)

type model struct {
	AgentPoolID    types.String     `tfsdk:"agent_pool_id"`
	Workspaces     types.Set        `tfsdk:"workspaces"`
	MinAgents      types.Int64      `tfsdk:"min_agents"`
	MaxAgents      types.Int64      `tfsdk:"max_agents"`
	RunsByStatus   map[string]int64 `tfsdk:"runs_by_status"`
	RequiredAgents types.Int64      `tfsdk:"required_agents"`
	DesiredAgents  types.Int64      `tfsdk:"desired_agents"`
}

func (m model) bounds() collector.Bounds {
	return collector.Bounds{Min: m.MinAgents.ValueInt64(), Max: m.MaxAgents.ValueInt64Pointer()}
}

func (*dataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	bound := func(description string) schema.Attribute {
		return schema.Int64Attribute{Optional: true, MarkdownDescription: description, Validators: []validator.Int64{int64validator.AtLeast(0)}}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "How many agents the unfinished runs of a pool can use right now. Each read takes one of the 30 run list requests " +
			"that the API allows a minute. To scale continuously, use the `collect` command, which counts in the same way.",
		Attributes: map[string]schema.Attribute{
			"agent_pool_id": schema.StringAttribute{
				Required: true, MarkdownDescription: "ID of the pool.", Validators: []validator.String{tfkit.ID("apool-")},
			},
			"workspaces": schema.SetAttribute{
				Optional: true, ElementType: types.StringType,
				MarkdownDescription: "Count only these workspaces: IDs, or names with an optional `*` at either end. " +
					"Defaults to all that use the pool.",
				Validators: tfkit.SetOf(tfkit.Rule("not be blank, and have * only at its ends", api.IsWildcard)),
			},
			"min_agents": bound("Least value of `desired_agents`. Defaults to `0`."),
			"max_agents": bound("Greatest value of `desired_agents`. Defaults to no limit."),
			"runs_by_status": tfkit.Result(types.MapType{ElemType: types.Int64Type},
				"Number of unfinished runs in each status. A status without runs is there, as `0`."),
			"required_agents": tfkit.Result(types.Int64Type,
				"One for each workspace with an ordinary run that needs an agent, and one for each plan-only run. "+
					"Runs that wait for a person, and those queued behind them, count for nothing."),
			"desired_agents": tfkit.Result(types.Int64Type, "`required_agents`, brought within `min_agents` and `max_agents`."),
		},
	}
}

func (*dataSource) ValidateConfig(ctx context.Context, req datasource.ValidateConfigRequest, resp *datasource.ValidateConfigResponse) {
	m, ok := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	if ok && tfkit.IsSet(m.MinAgents) && tfkit.IsSet(m.MaxAgents) && m.MaxAgents.ValueInt64() < m.MinAgents.ValueInt64() {
		resp.Diagnostics.AddAttributeError(path.Root("max_agents"), "Invalid max_agents",
			fmt.Sprintf("The value must be at least min_agents, which is %s, but it is %s.", m.MinAgents, m.MaxAgents))
	}
}

func (d *dataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	m, ok := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	pool, err := d.Client.AgentPools().Get(ctx, m.AgentPoolID.ValueString())
	if tfkit.Failed(&resp.Diagnostics, "find", "agent pool "+m.AgentPoolID.ValueString(), err) {
		return
	}
	organization, ok := tfkit.Organization(types.StringValue(pool.Organization), d.Client, &resp.Diagnostics)
	if !ok {
		return
	}
	runs, err := d.Client.AgentPools().UnfinishedRuns(ctx, organization, []api.AgentPool{pool})
	if tfkit.Failed(&resp.Diagnostics, "list", fmt.Sprintf("the runs of agent pool %q", pool.Name), err) {
		return
	}
	demand := collector.DemandOf(collector.InWorkspaces(runs[pool.ID], tfkit.Strings(m.Workspaces)))
	m.RunsByStatus = demand.RunsByStatus
	m.RequiredAgents = types.Int64Value(demand.RequiredAgents)
	m.DesiredAgents = types.Int64Value(m.bounds().Clamp(demand.RequiredAgents))
	tfkit.Save(ctx, &resp.State, nil, m, &resp.Diagnostics)
}
