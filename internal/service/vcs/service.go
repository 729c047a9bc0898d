// Package vcs manages connections to version control.
package vcs

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const clientType = "hcptf_oauth_client"

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		func() resource.Resource { return &clientResource{tfkit.Resource[*api.Client]{TypeName: clientType}} },
		projectLink.New,
	},
	DataSources: []func() datasource.DataSource{
		func() datasource.DataSource {
			return &clientDataSource{tfkit.DataSource[*api.Client]{TypeName: clientType}}
		},
		func() datasource.DataSource {
			return &installationDataSource{tfkit.DataSource[*api.Client]{TypeName: "hcptf_github_app_installation"}}
		},
	},
	Takeovers: []tfkit.Takeover{takeover, projectLink.Takeover()},
	Lookups:   []tfkit.Counterpart{tfkit.SameData("oauth_client"), tfkit.SameData("github_app_installation")},
}
