package team

import (
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

const (
	allVariableSets = rights.ReadVariableSets | rights.ManageVariableSets
	projectAdmin    = rights.AdminLevel | allVariableSets | rights.ReadProject | rights.UpdateProject | rights.DeleteProject |
		rights.CreateWorkspaces | rights.MoveWorkspaces | rights.ReadProjectTeams | rights.ManageProjectTeams
)

// organizationRights holds what each setting of a team's organization access gives, with all that it implies.
var organizationRights = map[string]rights.Set{
	"read-workspaces":            rights.ReadLevel | rights.ReadVariableSets,
	"manage-workspaces":          rights.ManageWorkspaces | rights.AdminLevel | allVariableSets,
	"read-projects":              rights.ReadProject,
	"manage-projects":            rights.ManageProjects | projectAdmin,
	"manage-policies":            rights.ManagePolicies | rights.ReadRuns,
	"manage-policy-overrides":    rights.OverridePolicies | rights.ReadRuns,
	"manage-run-tasks":           rights.ManageRunTasks,
	"manage-vcs-settings":        rights.ManageVCS,
	"manage-agent-pools":         rights.ManageAgentPools | rights.ReadRuns,
	"manage-modules":             rights.ManageModules,
	"manage-providers":           rights.ManageProviders,
	"manage-membership":          rights.ManageMembership,
	"manage-teams":               rights.ManageMembership | rights.ManageTeams,
	"manage-organization-access": rights.ManageMembership | rights.ManageTeams | rights.ManageOrganizationAccess,
	"access-secret-teams":        rights.SeeSecretTeams,
}

// settingRights holds what each value of a grant's setting gives. Workspace and project grants name most settings alike.
var settingRights = map[string]map[string]rights.Set{
	"runs": {
		"read": rights.ReadRuns, "plan": rights.ReadRuns | rights.QueuePlans, "apply": rights.ReadRuns | rights.QueuePlans | rights.ApplyRuns,
	},
	"variables": {"read": rights.ReadVariables, "write": rights.ReadVariables | rights.WriteVariables},
	"state-versions": {
		"read-outputs": rights.ReadOutputs, "read": rights.ReadOutputs | rights.ReadState,
		"write": rights.ReadOutputs | rights.ReadState | rights.WriteState,
	},
	"sentinel-mocks":    {"read": rights.DownloadMocks},
	"workspace-locking": {"true": rights.LockWorkspace},
	"locking":           {"true": rights.LockWorkspace},
	"run-tasks":         {"true": rights.AttachRunTasks},
	"policy-overrides":  {"true": rights.OverridePolicies},
	"create":            {"true": rights.CreateWorkspaces},
	"delete":            {"true": rights.DeleteWorkspace},
	"move":              {"true": rights.MoveWorkspaces},
	"settings": {
		"read": rights.ReadProject, "update": rights.ReadProject | rights.UpdateProject,
		"delete": rights.ReadProject | rights.UpdateProject | rights.DeleteProject,
	},
	"teams":         {"read": rights.ReadProjectTeams, "manage": rights.ReadProjectTeams | rights.ManageProjectTeams},
	"variable-sets": {"read": rights.ReadVariableSets, "write": allVariableSets},
}

func (g *grant) rights() (held rights.Set) {
	for i, p := range g.model.permissions {
		held |= settingRights[p.name][g.values[i]]
	}
	// No custom setting makes a workspace's admin.
	if g.level == "admin" || g.level == "maintain" {
		held |= rights.AdminLevel
	}
	return held
}

// rightsOfTeam adds up what the team holds in the organization, on the project and on the workspace.
func (s *Teams) rightsOfTeam(t *team, at rights.Scope) rights.Set {
	switch {
	case t.Org.ID != at.Organization:
		return 0
	case t.name == ownersTeam:
		return rights.All
	}
	held := rights.Member
	for name, given := range organizationRights {
		if t.access[name] {
			held |= given
		}
	}
	if p := s.Projects.Get(at.Project); p != nil && p.IsDefault() && held.HasAny(rights.ManageWorkspaces) {
		held |= rights.ReadProject | rights.CreateWorkspaces
	}
	for _, g := range slices.Concat(s.grants.onTarget.Of(at.Project), s.grants.onTarget.Of(at.Workspace)) {
		if g.team == t {
			held |= g.rights()
		}
	}
	return held
}

func (s *Teams) rightsOfUser(u *kernel.User, at rights.Scope) (held rights.Set) {
	org := s.Organizations.Get(at.Organization)
	if org == nil || s.Member(org, u.ID) == nil {
		return 0
	}
	for _, t := range s.orgTeams.Of(org) {
		if slices.ContainsFunc(t.members, func(m *membership) bool { return m.user == u }) {
			held |= s.rightsOfTeam(t, at)
		}
		if held == rights.All {
			break
		}
	}
	return held | rights.Member
}
