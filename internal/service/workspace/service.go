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
}
