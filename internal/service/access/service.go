// Package access manages the access of teams to workspaces and projects.
package access

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{workspaceScope.newResource, projectScope.newResource},
	DataSources: []func() datasource.DataSource{
		workspaceScope.newDataSource, projectScope.newDataSource,
		func() datasource.DataSource {
			return &teamDataSource{tfkit.DataSource[*api.Client]{TypeName: "hcptf_team"}}
		},
		func() datasource.DataSource {
			return &memberDataSource{tfkit.DataSource[*api.Client]{TypeName: "hcptf_organization_member"}}
		},
	},
	Takeovers: []tfkit.Takeover{workspaceScope.takeover(), projectScope.takeover()},
	Lookups: []tfkit.Counterpart{
		tfkit.SameData("team"), workspaceScope.lookup(), projectScope.lookup(),
		{Kind: tfkit.KindData, From: "tfe_organization_membership", TypeName: "hcptf_organization_member"},
	},
}
