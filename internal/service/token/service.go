// Package token manages the API tokens of teams and organizations.
package token

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"

// Service is what this package adds to the provider.
var Service = tfkit.Service{}
