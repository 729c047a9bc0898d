// Package workspace manages workspaces, with every setting that belongs to one.
package workspace

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const typeName = "hcptf_workspace"

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		func() resource.Resource {
			return &workspaceResource{Resource: tfkit.Resource[*api.Client]{TypeName: typeName}}
		},
		stateConsumer.New,
	},
	DataSources: []func() datasource.DataSource{
		func() datasource.DataSource {
			return &workspaceDataSource{tfkit.DataSource[*api.Client]{TypeName: typeName}}
		},
		func() datasource.DataSource {
			return &searchDataSource{tfkit.DataSource[*api.Client]{TypeName: "hcptf_workspaces"}}
		},
	},
	ListResources: []func() list.ListResource{
		func() list.ListResource { return &workspaceList{tfkit.Resource[*api.Client]{TypeName: typeName}} },
	},
	Takeovers: []tfkit.Takeover{takeover, stateConsumer.Takeover()},
	Lookups: []tfkit.Counterpart{
		{
			Kind: tfkit.KindData, From: "tfe_workspace", TypeName: typeName, Blocks: []string{"vcs_repo"},
			Lacks: []string{
				"actions", "apply_duration_average", "environment", "hyok_enabled", "operations", "permissions", "plan_duration_average",
				"policy_check_failures", "remote_state_consumer_ids", "run_failures", "runs_count", "setting_overwrites", "source", "updated_at",
			},
		},
		{
			Kind: tfkit.KindData, From: "tfe_workspace_ids", TypeName: "hcptf_workspaces", Lacks: []string{"id"},
			Unordered: []string{"names"},
			Renames: []tfkit.Rename{
				{From: "exclude_tags", To: "exclude_tag_names", ReadAs: "exclude_tag_names"},
				{From: "tag_filters", Note: "Write its `include` as `tags`. There is nothing for its `exclude`."},
			},
		},
	},
}
