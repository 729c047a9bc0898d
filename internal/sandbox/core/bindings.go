package core

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

// TagBindings are the key-value tags of a domain's object. The zero value is empty.
type TagBindings struct{ list []tagBinding }

// ReplaceTagBindings overwrites target when the request names the relationship.
func (s *Service) ReplaceTagBindings(target *TagBindings, l jsonapi.Linkages) error {
	return s.replaceLinkedBindings(&target.list, l)
}

// Reply lists the bindings.
func (b TagBindings) Reply() *jsonapi.Reply { return jsonapi.Unpaged(b.list, renderBinding) }
