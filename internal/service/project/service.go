// Package project manages projects.
package project

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const typeName = "hcptf_project"

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		func() resource.Resource { return &projectResource{tfkit.Resource[*api.Client]{TypeName: typeName}} },
	},
	DataSources: []func() datasource.DataSource{
		func() datasource.DataSource {
			return &projectDataSource{tfkit.DataSource[*api.Client]{TypeName: typeName}}
		},
		func() datasource.DataSource {
			return &searchDataSource{tfkit.DataSource[*api.Client]{TypeName: "hcptf_projects"}}
		},
	},
	ListResources: []func() list.ListResource{
		func() list.ListResource { return &projectList{tfkit.Resource[*api.Client]{TypeName: typeName}} },
	},
	Takeovers: []tfkit.Takeover{takeover},
	Lookups: []tfkit.Counterpart{
		tfkit.SameData("projects", tfkit.KeepServerOrder),
		{
			Kind: tfkit.KindData, From: "tfe_project", TypeName: typeName,
			Renames: []tfkit.Rename{
				{From: "effective_tags", ReadAs: "tags"},
				{From: "workspace_ids", Note: "Read `values(ids)` from an `hcptf_workspaces` with this `project_id`."},
				{From: "workspace_names", Note: "Read `names` from an `hcptf_workspaces` with this `project_id`."},
			},
		},
	},
}
