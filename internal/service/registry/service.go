// Package registry manages the private registry.
package registry

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"

// Service is what this package adds to the provider.
var Service = tfkit.Service{}
