// Package demand reports how many agents a pool needs.
package demand

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	DataSources: []func() datasource.DataSource{
		func() datasource.DataSource {
			return &dataSource{tfkit.DataSource[*api.Client]{TypeName: "hcptf_agent_pool_demand"}}
		},
	},
}
