// Package team serves teams, their tokens, memberships and team access.
package team

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
)

// Teams holds teams and memberships, each of which renders the other.
type Teams struct {
	*core.Service
	Table           kernel.Table[Team]
	memberships     kernel.Table[membership]
	orgTeams        *kernel.Index[*core.Organization, Team]
	orgMemberships  *kernel.Index[*core.Organization, membership]
	userMemberships *kernel.Index[string, membership]
	grants          *grants
	// acceptsInvitations stands in for the people who would follow the link in their mail.
	acceptsInvitations bool
}

// Register adds teams, memberships and the access of teams to workspaces and projects.
func Register(base *core.Service) *Teams {
	s := &Teams{Service: base}
	s.registerMemberships()
	s.registerTeams()
	s.registerMembers()
	s.registerTokens()
	s.grants = registerGrants(s)
	s.ProvideUserRights(s.rightsOfUser)
	return s
}
