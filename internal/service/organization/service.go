// Package organization manages organizations and their default settings, and tells whose the token is.
package organization

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const (
	typeName     = "hcptf_organization"
	defaultsType = "hcptf_organization_default_settings"
)

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		func() resource.Resource {
			return &organizationResource{tfkit.Resource[*api.Client]{TypeName: typeName}}
		},
		func() resource.Resource {
			return &defaultsResource{tfkit.Resource[*api.Client]{TypeName: defaultsType}}
		},
	},
	DataSources: []func() datasource.DataSource{
		func() datasource.DataSource {
			return &organizationDataSource{tfkit.DataSource[*api.Client]{TypeName: typeName}}
		},
		func() datasource.DataSource {
			return &listDataSource{tfkit.DataSource[*api.Client]{TypeName: "hcptf_organizations"}}
		},
		func() datasource.DataSource {
			return &userDataSource{tfkit.DataSource[*api.Client]{TypeName: "hcptf_current_user"}}
		},
	},
	Takeovers: []tfkit.Takeover{takeover, defaultsTakeover},
	Lookups: []tfkit.Counterpart{
		tfkit.SameData("organization"), tfkit.SameData("current_user"),
		{
			Kind: tfkit.KindData, From: "tfe_organizations", TypeName: "hcptf_organizations", Lacks: []string{"admin", "id"},
			Defaults: []tfkit.Default{tfkit.KeepServerOrder},
		},
	},
}
