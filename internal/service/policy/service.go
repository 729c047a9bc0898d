// Package policy manages policies and policy sets.
package policy

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"

// Service is what this package adds to the provider.
var Service = tfkit.Service{}
