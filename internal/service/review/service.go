// Package review shows what a run would do, and how healthy a workspace is.
package review

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	DataSources: []func() datasource.DataSource{
		func() datasource.DataSource {
			return &planDataSource{tfkit.DataSource[*api.Client]{TypeName: "hcptf_plan"}}
		},
		func() datasource.DataSource {
			return &healthDataSource{tfkit.DataSource[*api.Client]{TypeName: "hcptf_workspace_health"}}
		},
	},
}
