package kernel

import (
	"encoding/json"
	"sync"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

// Permissions describes the "permissions" attribute of a type.
type Permissions struct {
	// needs is keyed by a member's name without its "can-".
	needs map[string]rights.Set
	// rendered is keyed by the rights held, of which a long list has few.
	rendered sync.Map
}

// NewPermissions takes the right behind each member, named without its "can-".
func NewPermissions(needs map[string]rights.Set) *Permissions { return &Permissions{needs: needs} }

// ViewerRights returns the rights on an object of the caller who is being answered. Background work holds them all.
func (k *Kernel) ViewerRights(object rights.Scoped) rights.Set {
	if k.viewer == nil {
		return rights.All
	}
	return k.viewer.Rights(object.Scope())
}

// RenderPermissions tells the caller who is being answered what they may do with an object.
func (k *Kernel) RenderPermissions(p *Permissions, object rights.Scoped) json.RawMessage {
	return p.Render(k.ViewerRights(object))
}

// Render gives the attribute for a holder of those rights.
func (p *Permissions) Render(held rights.Set) json.RawMessage {
	known, _ := p.rendered.Load(held)
	if rendered, ok := known.(json.RawMessage); ok {
		return rendered
	}
	members := map[string]bool{}
	for name, need := range p.needs {
		members["can-"+name] = held.HasAny(need)
	}
	rendered := jsonapi.Encode(members)
	p.rendered.Store(held, rendered)
	return rendered
}
