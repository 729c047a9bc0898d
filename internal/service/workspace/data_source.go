package workspace

import (
	"context"
	"time"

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
	AllowDestroyPlan              types.Bool   `tfsdk:"allow_destroy_plan"`
	AssessmentsEnabled            types.Bool   `tfsdk:"assessments_enabled"`
	SpeculativeEnabled            types.Bool   `tfsdk:"speculative_enabled"`
	StructuredRunOutputEnabled    types.Bool   `tfsdk:"structured_run_output_enabled"`
	QueueAllRuns                  types.Bool   `tfsdk:"queue_all_runs"`
	FileTriggersEnabled           types.Bool   `tfsdk:"file_triggers_enabled"`
	TriggerPatterns               types.List   `tfsdk:"trigger_patterns"`
	TriggerPrefixes               types.List   `tfsdk:"trigger_prefixes"`
	ProjectRemoteState            types.Bool   `tfsdk:"project_remote_state"`
	SSHKeyID                      types.String `tfsdk:"ssh_key_id"`
	AutoDestroyAt                 types.String `tfsdk:"auto_destroy_at"`
	AutoDestroyActivityDuration   types.String `tfsdk:"auto_destroy_activity_duration"`
	InheritsProjectAutoDestroy    types.Bool   `tfsdk:"inherits_project_auto_destroy"`
	SourceName                    types.String `tfsdk:"source_name"`
	SourceURL                     types.String `tfsdk:"source_url"`
	CreatedAt                     types.String `tfsdk:"created_at"`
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
		"allow_destroy_plan":               tfkit.Result(types.BoolType, "Whether it takes destroy runs."),
		"assessments_enabled":              tfkit.Result(types.BoolType, "Whether it runs health assessments."),
		"speculative_enabled":              tfkit.Result(types.BoolType, "Whether pull requests start speculative plans."),
		"structured_run_output_enabled":    tfkit.Result(types.BoolType, "Whether runs show structured output in place of a plain log."),
		"queue_all_runs":                   tfkit.Result(types.BoolType, "Whether a push starts a run even before the first manual one."),
		"file_triggers_enabled":            tfkit.Result(types.BoolType, "Whether only pushes that change certain files start runs."),
		"trigger_patterns":                 tfkit.Result(tfkit.StringListType, "Glob patterns of those files."),
		"trigger_prefixes":                 tfkit.Result(tfkit.StringListType, "Folders of those files."),
		"project_remote_state":             tfkit.Result(types.BoolType, "Whether every workspace of its project may read its state."),
		"ssh_key_id":                       tfkit.Result(types.StringType, "SSH key with which it fetches modules, or null."),
		"auto_destroy_at":                  tfkit.Result(types.StringType, "When its resources will be destroyed, in RFC 3339 form, or null."),
		"auto_destroy_activity_duration":   tfkit.Result(types.StringType, "How long it may be idle before that, or null."),
		"inherits_project_auto_destroy":    tfkit.Result(types.BoolType, "Whether that duration comes from its project."),
		"source_name":                      tfkit.Result(types.StringType, "Name of the tool that made it, or null."),
		"source_url":                       tfkit.Result(types.StringType, "Address of that tool, or null."),
		"created_at":                       tfkit.Result(types.StringType, "When it was made, in RFC 3339 form."),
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
	m.AllowDestroyPlan = types.BoolValue(w.AllowDestroyPlan)
	m.AssessmentsEnabled = types.BoolValue(w.AssessmentsEnabled)
	m.SpeculativeEnabled = types.BoolValue(w.SpeculativeEnabled)
	m.StructuredRunOutputEnabled = types.BoolValue(w.StructuredRunOutputEnabled)
	m.QueueAllRuns = types.BoolValue(w.QueueAllRuns)
	m.FileTriggersEnabled = types.BoolValue(w.FileTriggersEnabled)
	m.TriggerPatterns = tfkit.StringList(w.TriggerPatterns)
	m.TriggerPrefixes = tfkit.StringList(w.TriggerPrefixes)
	m.ProjectRemoteState = types.BoolValue(w.ProjectRemoteState)
	m.SSHKeyID = tfkit.NullIfBlank(w.SSHKeyID)
	if w.AutoDestroyAt != nil {
		m.AutoDestroyAt = types.StringValue(w.AutoDestroyAt.UTC().Format(time.RFC3339))
	}
	m.AutoDestroyActivityDuration = tfkit.NullIfBlank(w.AutoDestroyActivityDuration)
	m.InheritsProjectAutoDestroy = types.BoolValue(w.InheritsProjectAutoDestroy)
	m.SourceName = tfkit.NullIfBlank(w.SourceName)
	m.SourceURL = tfkit.NullIfBlank(w.SourceURL)
	m.CreatedAt = types.StringValue(w.CreatedAt.UTC().Format(time.RFC3339))
	tfkit.Save(ctx, &resp.State, nil, m, &resp.Diagnostics)
}
