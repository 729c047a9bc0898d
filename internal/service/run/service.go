// Package run starts runs: as a resource that records one, and as an action.
package run

import (
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const typeName = "hcptf_run"

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Resources: []func() resource.Resource{
		func() resource.Resource { return &runResource{tfkit.Resource[*api.Client]{TypeName: typeName}} },
	},
	Actions: []func() action.Action{
		func() action.Action { return &runAction{tfkit.Action[*api.Client]{TypeName: typeName}} },
	},
	Takeovers: []tfkit.Takeover{takeover},
}
