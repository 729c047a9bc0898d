// Package team manages teams, and the members of teams and of organizations.
package team

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"

// Service is what this package adds to the provider.
var Service = tfkit.Service{}
