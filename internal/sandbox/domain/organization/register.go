// Package organization serves what belongs to an organization itself, beyond its settings.
package organization

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"

// Extras holds the domain's objects.
type Extras struct{ *core.Service }

// Register adds the domain.
func Register(base *core.Service) *Extras { return &Extras{Service: base} }
