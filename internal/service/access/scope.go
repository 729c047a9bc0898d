package access

import (
	"context"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

const custom = "custom"

// scope is all that differs between access to a workspace and access to a project.
type scope struct {
	api api.AccessScope
	// name is the resource's, less the provider's prefix. hashicorp/tfe uses the same.
	name string
	// target is "workspace" or "project".
	target, targetPrefix, idPrefix string
	findTarget                     func(ctx context.Context, client *api.Client, organization, name string) (id string, err error)

	// levels are the fixed ones. With levelOptional, permissions alone mean custom access.
	levels        []string
	levelOptional bool
	groups        []group
}

// group is a nested attribute that holds permissions.
type group struct {
	name, description string
	// apiName is blank where the API does not nest them.
	apiName     string
	permissions []permission
}

// permission is one setting of custom access.
type permission struct {
	name, description string
	// choices starts with the default.
	choices string
	// implied holds the documented value for each of the scope's levels, and is blank if there is none.
	implied string
}

const onOff = "false true"

// These mean the same in both scopes.
const (
	runsText, runsChoices           = "What the team may do with runs.", "read plan apply"
	variablesText, variablesChoices = "What the team may do with variables.", "none read write"
	stateText, stateChoices         = "What the team may do with state.", "none read-outputs read write"
	mocksText, mocksChoices         = "Whether the team may download Sentinel mocks.", "none read"
	lockingText                     = "Let the team lock and unlock."
	runTasksText                    = "Let the team attach and detach run tasks."
	overridesText                   = "Let the team override failed soft-mandatory policies."
)

var workspaceScope = &scope{
	api: api.WorkspaceAccess, name: "team_access",
	target: "workspace", targetPrefix: "ws-", idPrefix: "tws-", findTarget: api.FindWorkspaceID,
	levels: []string{"read", "plan", "write", "admin"}, levelOptional: true,
	groups: []group{{name: "permissions", description: "Permissions on the workspace.", permissions: []permission{
		{"runs", runsText, runsChoices, "read plan apply apply"},
		{"variables", variablesText, variablesChoices, "read read write write"},
		{"state_versions", stateText, stateChoices, "read read write write"},
		{"sentinel_mocks", mocksText, mocksChoices, "none none read read"},
		{"workspace_locking", lockingText, onOff, "false false true true"},
		{"run_tasks", runTasksText, onOff, "false false false true"},
		{"policy_overrides", overridesText, onOff, ""},
	}}},
}

var projectScope = &scope{
	api: api.ProjectAccess, name: "team_project_access",
	target: "project", targetPrefix: "prj-", idPrefix: "tprj-", findTarget: api.FindProjectID,
	levels: []string{"read", "write", "maintain", "admin"},
	groups: []group{
		{name: "project_access", apiName: "project-access", description: "Permissions on the project itself.", permissions: []permission{
			{"settings", "What the team may do with the project.", "read update delete", "read read read delete"},
			{"teams", "What the team may do with other teams' access.", "none read manage", "none none none manage"},
			{"variable_sets", "What the team may do with the project's variable sets.", "none read write", ""},
		}},
		{name: "workspace_access", apiName: "workspace-access", description: "Permissions on every workspace of the project.",
			permissions: []permission{
				{"runs", runsText, runsChoices, "read apply apply apply"},
				{"variables", variablesText, variablesChoices, "read write write write"},
				{"state_versions", stateText, stateChoices, "read write write write"},
				{"sentinel_mocks", mocksText, mocksChoices, "none read read read"},
				{"locking", lockingText, onOff, "false true true true"},
				{"create", "Let the team create workspaces.", onOff, "false false true true"},
				{"delete", "Let the team delete workspaces.", onOff, "false false true true"},
				{"move", "Let the team move workspaces into and out of the project.", onOff, "false false false true"},
				{"run_tasks", runTasksText, onOff, "false false true true"},
				{"policy_overrides", overridesText, onOff, ""},
			}},
	},
}

func (s *scope) targetArgument() string { return s.target + "_id" }

func (g group) key(p permission) api.Permission {
	return api.Permission{Group: g.apiName, Name: strings.ReplaceAll(p.name, "_", "-")}
}

func (p permission) byDefault() api.PermissionValue {
	return api.PermissionValue(strings.Fields(p.choices)[0])
}

// impliedBy returns blank where the documentation is silent.
func (s *scope) impliedBy(level string, p permission) api.PermissionValue {
	if at := slices.Index(s.levels, level); at >= 0 && p.implied != "" {
		return api.PermissionValue(strings.Fields(p.implied)[at])
	}
	return ""
}
