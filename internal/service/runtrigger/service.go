// Package runtrigger manages the triggers by which one workspace queues runs in another.
package runtrigger

import (
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const typeName = "hcptf_run_trigger"

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		func() resource.Resource { return &triggerResource{tfkit.Resource[*api.Client]{TypeName: typeName}} },
	},
	ListResources: []func() list.ListResource{
		func() list.ListResource { return &triggerList{tfkit.Resource[*api.Client]{TypeName: typeName}} },
	},
	Takeovers: []tfkit.Takeover{takeover},
}
