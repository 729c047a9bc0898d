package workspace

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type workspaceDataSource struct{ tfkit.DataSource[*api.Client] }

var _ datasource.DataSourceWithConfigure = (*workspaceDataSource)(nil)

type dataModel struct {
	tfkit.Lookup
	HTMLURL                       types.String `tfsdk:"html_url"`
	Description                   types.String `tfsdk:"description"`
	ProjectID                     types.String `tfsdk:"project_id"`
	TerraformVersion              types.String `tfsdk:"terraform_version"`
	WorkingDirectory              types.String `tfsdk:"working_directory"`
	ExecutionMode                 types.String `tfsdk:"execution_mode"`
	AgentPoolID                   types.String `tfsdk:"agent_pool_id"`
	AutoApply                     types.Bool   `tfsdk:"auto_apply"`
	AutoApplyRunTrigger           types.Bool   `tfsdk:"auto_apply_run_trigger"`
	GlobalRemoteState             types.Bool   `tfsdk:"global_remote_state"`
	VCSRepo                       types.Object `tfsdk:"vcs_repo"`
	Tags                          types.Map    `tfsdk:"tags"`
	TagNames                      types.Set    `tfsdk:"tag_names"`
	EffectiveTags                 types.Map    `tfsdk:"effective_tags"`
	Locked                        types.Bool   `tfsdk:"locked"`
	ResourceCount                 types.Int64  `tfsdk:"resource_count"`
	CurrentRunID                  types.String `tfsdk:"current_run_id"`
	CurrentConfigurationVersionID types.String `tfsdk:"current_configuration_version_id"`
}

func (*workspaceDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = tfkit.LookupSchema("workspace", map[string]schema.Attribute{
		"html_url":                         tfkit.Result(types.StringType, "Address of the workspace's page."),
		"description":                      tfkit.Result(types.StringType, "What the workspace is for."),
		"project_id":                       tfkit.Result(types.StringType, "ID of its project."),
		"terraform_version":                tfkit.Result(types.StringType, "Version or constraint with which it runs."),
		"working_directory":                tfkit.Result(types.StringType, "Folder of the root module within the code."),
		"execution_mode":                   tfkit.Result(types.StringType, "Where runs execute, whether set on the workspace or inherited."),
		"agent_pool_id":                    tfkit.Result(types.StringType, "Agent pool for the `agent` mode, or null."),
		"auto_apply":                       tfkit.Result(types.BoolType, "Whether runs apply without confirmation."),
		"auto_apply_run_trigger":           tfkit.Result(types.BoolType, "Whether the runs of run triggers apply without confirmation."),
		"global_remote_state":              tfkit.Result(types.BoolType, "Whether every workspace may read its state."),
		"tags":                             tfkit.Result(tfkit.StringMapType, "Its own key/value tags."),
		"tag_names":                        tfkit.Result(tfkit.StringSetType, "Flat tags."),
		"effective_tags":                   tfkit.Result(tfkit.StringMapType, "All key/value tags, inherited ones included."),
		"locked":                           tfkit.Result(types.BoolType, "Whether a run or a person holds its lock."),
		"resource_count":                   tfkit.Result(types.Int64Type, "Number of resources that it manages."),
		"current_run_id":                   tfkit.Result(types.StringType, "ID of its current run, or null."),
		"current_configuration_version_id": tfkit.Result(types.StringType, "ID of its current code, or null."),
		"vcs_repo": schema.ObjectAttribute{
			Computed: true, AttributeTypes: vcsRepoTypes,
			MarkdownDescription: "Its repository, as in the resource, or null.",
		},
	})
}

func (d *workspaceDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	m, ok := tfkit.Load[dataModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	w, ok := tfkit.Find(ctx, m.Lookup, "workspace", d.Client, &resp.Diagnostics, d.Client.Workspaces().Get, d.Client.Workspaces().ByName)
	if !ok {
		return
	}
	m.Found(w.ID, w.Name, w.Organization)
	m.HTMLURL = types.StringValue(d.Client.Workspaces().URL(w))
	m.Description = types.StringValue(w.Description)
	m.ProjectID = tfkit.NullIfBlank(w.ProjectID)
	m.TerraformVersion = types.StringValue(w.TerraformVersion)
	m.WorkingDirectory = types.StringValue(w.WorkingDirectory)
	m.ExecutionMode = types.StringValue(w.ExecutionMode)
	m.AgentPoolID = tfkit.NullIfBlank(w.AgentPoolID)
	m.AutoApply = types.BoolValue(w.AutoApply)
	m.AutoApplyRunTrigger = types.BoolValue(w.AutoApplyRunTrigger)
	m.GlobalRemoteState = types.BoolValue(w.GlobalRemoteState)
	m.VCSRepo = model{}.observedVCSRepo(w.VCSRepo)
	m.Tags = tfkit.StringMap(w.Tags.Direct)
	m.TagNames = tfkit.StringSet(w.TagNames)
	m.EffectiveTags = tfkit.StringMap(w.Tags.Effective)
	m.Locked = types.BoolValue(w.Locked)
	m.ResourceCount = types.Int64Value(w.ResourceCount)
	m.CurrentRunID = tfkit.NullIfBlank(w.CurrentRunID)
	m.CurrentConfigurationVersionID = tfkit.NullIfBlank(w.CurrentConfigurationVersionID)
	tfkit.Save(ctx, &resp.State, nil, m, &resp.Diagnostics)
}
