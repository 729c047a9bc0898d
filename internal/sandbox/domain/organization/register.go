// Package organization serves the tokens of organizations and users, audit trails and the server's address ranges.
package organization

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"

type routes struct{ *core.Service }

// Register adds the domain.
func Register(base *core.Service) {
	s := routes{base}
	s.registerOrganizationTokens()
	s.registerUserTokens()
	s.registerAuditTrail()
	s.registerIPRanges()
}
