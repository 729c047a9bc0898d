// Package naming holds the functions that name workspaces and point a configuration at them.
package naming

import (
	"github.com/hashicorp/terraform-plugin-framework/function"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// Service is what this package adds to the provider.
var Service = tfkit.Service{
	Functions: []func() function.Function{
		func() function.Function { return workspaceNameFunction{} },
		func() function.Function { return cloudBlockFunction{} },
	},
}
