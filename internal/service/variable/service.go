// Package variable manages the variables of workspaces and variable sets.
package variable

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const typeName = "hcptf_variable"

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		func() resource.Resource {
			return &variableResource{Resource: tfkit.Resource[*api.Client]{TypeName: typeName}}
		},
	},
	DataSources: []func() datasource.DataSource{
		func() datasource.DataSource {
			return &variablesDataSource{tfkit.DataSource[*api.Client]{TypeName: "hcptf_variables"}}
		},
	},
	ListResources: []func() list.ListResource{
		func() list.ListResource { return &variableList{tfkit.Resource[*api.Client]{TypeName: typeName}} },
	},
	Takeovers: []tfkit.Takeover{takeover},
	Lookups:   []tfkit.Counterpart{tfkit.SameData("variables", tfkit.KeepServerOrder)},
}
