// Package vcs serves VCS connections, and the repositories behind them.
package vcs

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"

// Connections holds the domain's objects.
type Connections struct{ *core.Service }

// Register adds the domain.
func Register(base *core.Service) *Connections { return &Connections{Service: base} }
