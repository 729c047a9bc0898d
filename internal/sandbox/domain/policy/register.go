// Package policy serves policies and policy sets, and evaluates them in runs.
package policy

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"

// Policies holds the domain's objects.
type Policies struct{ *core.Service }

// Register adds the domain.
func Register(base *core.Service) *Policies { return &Policies{Service: base} }
