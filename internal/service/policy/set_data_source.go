package policy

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
	ProjectIDs           types.Set `tfsdk:"project_ids"`
	ExcludedWorkspaceIDs types.Set `tfsdk:"excluded_workspace_ids"`
	ExcludedProjectIDs   types.Set `tfsdk:"excluded_project_ids"`
}

func (*setDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = tfkit.LookupSchema("policy set", map[string]schema.Attribute{
		"description":            tfkit.Result(types.StringType, "What the set is for."),
		"kind":                   tfkit.Result(types.StringType, "The language of its policies: `sentinel` or `opa`."),
		"global":                 tfkit.Result(types.BoolType, "Whether it checks every workspace that is not excluded."),
		"agent_enabled":          tfkit.Result(types.BoolType, "Whether it runs as a policy evaluation on an agent."),
		"overridable":            tfkit.Result(types.BoolType, "Whether a run that failed its policies can be continued."),
		"policy_tool_version":    tfkit.Result(types.StringType, "Version of OPA or Sentinel, or null without an agent."),
		"policy_ids":             tfkit.Result(tfkit.StringSetType, "Its individually managed policies."),
		"workspace_ids":          tfkit.Result(tfkit.StringSetType, "The workspaces that it is attached to. A global set has none."),
		"project_ids":            tfkit.Result(tfkit.StringSetType, "The projects that it is attached to. A global set has none."),
		"excluded_workspace_ids": tfkit.Result(tfkit.StringSetType, "The workspaces that it never checks."),
		"excluded_project_ids":   tfkit.Result(tfkit.StringSetType, "The projects whose workspaces it never checks."),
		"policies_path":          tfkit.Result(types.StringType, "Folder of the repository that holds the policies, or blank."),
		"policy_update_patterns": tfkit.Result(tfkit.StringListType, "Glob patterns for the files whose changes update the set."),
		"version_id":             tfkit.Result(types.StringType, versionDescription),
		"vcs_repo": schema.SingleNestedAttribute{
			Computed: true, MarkdownDescription: "Repository from which it takes its policies, or null.",
			Attributes: map[string]schema.Attribute{
				"identifier":                 tfkit.Result(types.StringType, "The repository, such as `acme/policies`."),
				"branch":                     tfkit.Result(types.StringType, "Branch that it follows; blank means the repository's default."),
				"oauth_token_id":             tfkit.Result(types.StringType, "The VCS connection, or null."),
				"github_app_installation_id": tfkit.Result(types.StringType, "The GitHub App installation, or null."),
				"ingress_submodules":         tfkit.Result(types.BoolType, "Whether submodules are fetched too."),
			},
		},
	})
}

func (d *setDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	m, ok := tfkit.Load[setDataModel](ctx, req.Config, &resp.Diagnostics)
	if !ok {
		return
	}
	sets := d.Client.PolicySets()
	set, ok := tfkit.Find(ctx, m.Lookup, "policy set", d.Client, &resp.Diagnostics, sets.Get, sets.ByName)
	if !ok {
		return
	}
	m.Found(set.ID, set.Name, set.Organization)
	m.observe(set)
	m.ProjectIDs = tfkit.StringSet(set.ProjectIDs)
	m.ExcludedWorkspaceIDs = tfkit.StringSet(set.ExcludedWorkspaceIDs)
	m.ExcludedProjectIDs = tfkit.StringSet(set.ExcludedProjectIDs)
	tfkit.Save(ctx, &resp.State, nil, m, &resp.Diagnostics)
}
