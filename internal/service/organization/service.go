// Package organization manages organizations and their defaults.
package organization

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"

// Service is what this package adds to the provider.
var Service = tfkit.Service{}
