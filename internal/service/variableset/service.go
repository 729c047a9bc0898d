// Package variableset manages variable sets and where they apply. Their variables belong to hcptf_variable.
package variableset

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const setType = "hcptf_variable_set"

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		func() resource.Resource { return &setResource{tfkit.Resource[*api.Client]{TypeName: setType}} },
		workspaceAttachment.New,
		projectAttachment.New,
	},
	DataSources: []func() datasource.DataSource{
		func() datasource.DataSource { return &setDataSource{tfkit.DataSource[*api.Client]{TypeName: setType}} },
	},
	ListResources: []func() list.ListResource{
		func() list.ListResource { return &setList{tfkit.Resource[*api.Client]{TypeName: setType}} },
	},
	Takeovers: []tfkit.Takeover{takeover, workspaceAttachment.Takeover(), projectAttachment.Takeover()},
	Lookups:   []tfkit.Counterpart{tfkit.SameData("variable_set")},
}
