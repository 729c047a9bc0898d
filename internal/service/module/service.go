// Package module runs a Terraform module in a workspace, beneath a root module that it generates.
package module

import (
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		func() resource.Resource {
			return &moduleResource{tfkit.Resource[*api.Client]{TypeName: "hcptf_module"}}
		},
	},
}
