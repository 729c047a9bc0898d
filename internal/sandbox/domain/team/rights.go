package team

import (
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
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

// organizationWide returns what the settings give throughout the organization.
func (t teamSettings) organizationWide() rights.Set {
	if t.name == ownersTeam {
		return rights.All
	}
	held := rights.Member
	for name, given := range organizationRights {
		if t.access[name] {
			held |= given
		}
	}
	return held
}

// rightsOfTeam adds up what the team holds in the organization, on the project and on the workspace.
func (s *Teams) rightsOfTeam(t *Team, at rights.Scope) rights.Set {
	if t.Org.ID != at.Organization {
		return 0
	}
	held := t.held
	if p := s.Projects.Get(at.Project); p != nil && p.IsDefault() && held.HasAny(rights.ManageWorkspaces) {
		held |= rights.ReadProject | rights.CreateWorkspaces
	}
	for _, targetID := range []string{at.Project, at.Workspace} {
		for _, g := range s.grants.between.Of(grantKey{t, targetID}) {
			held |= g.rights()
		}
	}
	return held
}

func (s *Teams) rightsOfUser(u *kernel.User, at rights.Scope) rights.Set {
	m := s.membershipOf(at.Organization, u.ID)
	if m == nil || !m.active {
		return 0
	}
	held := rights.Member
	for _, t := range m.teams {
		if held |= s.rightsOfTeam(t, at); held == rights.All {
			break
		}
	}
	return held
}

// isOn reports whether the caller is one of the team's members, or its token.
func (s *Teams) isOn(caller *kernel.Caller, t *Team) bool {
	m := s.membershipOf(t.Org.ID, caller.User.ID)
	return m != nil && m.active && slices.Contains(m.teams, t)
}

// sees reports whether the team exists, as far as a member of its organization can tell.
func (s *Teams) sees(c *kernel.Call, t *Team) bool {
	return t.visibility != secret || c.May(rights.SeeSecretTeams, t) || s.isOn(c.Caller, t)
}

// rightsOver narrows rights in the organization to those over one team. Only owners change the owners team, or anyone could become one.
func rightsOver(t *Team, held rights.Set) rights.Set {
	if t.isOwners() && !held.HasAny(rights.Own) {
		return held & rights.Member
	}
	return held
}

// demandOver refuses the call unless the caller sees the team and holds any of the rights over it.
func (s *Teams) demandOver(c *kernel.Call, wanted rights.Set, t *Team) error {
	if err := c.Demand(wanted, t); err != nil {
		return err
	}
	if !s.sees(c, t) || !rightsOver(t, c.Caller.Rights(t.Scope())).HasAny(wanted) {
		return jsonapi.ErrDenied
	}
	return nil
}
