// Package registry serves the private registry.
package registry

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"

// Registry holds the domain's objects.
type Registry struct{ *core.Service }

// Register adds the domain.
func Register(base *core.Service) *Registry { return &Registry{Service: base} }
