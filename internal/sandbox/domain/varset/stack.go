package varset

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
)

// stack is only something that a variable set can be attached to.
type stack struct {
	kernel.Record
	core.Owned
}

// AddStack backs the method of sandbox.Server, where it is described.
func (s *Sets) AddStack(orgName string) string {
	s.Lock()
	defer s.Unlock()
	added := &stack{kernel.NewRecord("st"), core.Owned{Org: s.OrganizationNamed(orgName)}}
	s.stacks.Add(added)
	return added.ID
}
