// Package notification manages where a workspace reports its runs and assessments.
package notification

import (
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const typeName = "hcptf_notification_configuration"

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		func() resource.Resource {
			return &notificationResource{tfkit.Resource[*api.Client]{TypeName: typeName}}
		},
	},
	Takeovers: []tfkit.Takeover{takeover},
}
