// Package teardown destroys what a workspace manages when the configuration that made it is destroyed.
package teardown

import (
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		func() resource.Resource {
			return &teardownResource{tfkit.Resource[*api.Client]{TypeName: "hcptf_teardown"}}
		},
	},
}
