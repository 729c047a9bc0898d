// Package team serves teams, memberships and team access.
package team

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
)

// Teams holds teams and memberships, each of which renders the other.
type Teams struct {
	*core.Service
	teams          kernel.Table[team]
	memberships    kernel.Table[membership]
	orgTeams       *kernel.Index[*core.Organization, team]
	orgMemberships *kernel.Index[*core.Organization, membership]
	grants         *grants
}

// Register adds teams, memberships and the access of teams to workspaces and projects.
func Register(base *core.Service) *Teams {
	s := &Teams{Service: base}
	s.registerMemberships()
	s.registerTeams()
	s.grants = registerGrants(base, &s.teams)
	s.ProvideUserRights(s.rightsOfUser)
	return s
}
