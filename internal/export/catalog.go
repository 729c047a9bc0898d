package export

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

const (
	organizationFile = "organization.tf"
	teamsFile        = "teams.tf"
	policiesFile     = "policies.tf"
	registryFile     = "registry.tf"

	teamMembers = "the members of teams"
)

// kinds is every type that can be imported. An owner comes before what it owns, and blocks are written in this order.
var kinds []*kind

// The finders look each other up in kinds, which a plain initializer would not allow.
func init() {
	kinds = []*kind{
		{name: "organization", find: findOrganization, file: organizationFile, rules: map[string]rule{
			// What a new organization has of these depends on its plan.
			"aggregated_commit_status_enabled": always, "cost_estimation_enabled": always, "stacks_enabled": unlessEmpty,
			"send_passing_statuses_for_untriggered_speculative_plans": unlessEmpty,
		}},
		{name: "organization_default_settings", find: findDefaultSettings, file: organizationFile, pointlessIfEmpty: true},
		{name: "organization_token", find: findOrganizationToken, file: organizationFile, secrets: secret("token"), rules: tokenRules},
		{name: "ssh_key", find: findSSHKeys, file: organizationFile, idPrefixes: []string{"sshkey-"}, secrets: secret("key")},
		{name: "github_app_installation", find: findInstallations, idPrefixes: []string{"ghain-"}, lookupOnly: true},
		{
			name: "oauth_client", find: findOAuthClients, file: organizationFile, idPrefixes: []string{"oc-", "ot-"},
			secrets: connectionSecrets, rules: map[string]rule{"rsa_public_key": unlessEmpty},
		},
		{
			name: "agent_pool", find: findAgentPools, file: organizationFile, idPrefixes: []string{"apool-"}, closesCycles: true,
			rules: map[string]rule{"allowed_project_ids": unlessEmpty, "allowed_workspace_ids": unlessEmpty, "excluded_workspace_ids": unlessEmpty},
		},
		{name: "agent_token", find: findAgentTokens, secrets: secret("token")},
		{name: "agent_tokens_exclusive", find: findTokenLists, onRequest: true},
		{name: "organization_run_task", find: findRunTasks, file: organizationFile, idPrefixes: []string{"task-"}, secrets: secret("hmac_key")},
		{name: "organization_run_task_global_settings", find: findGlobalTasks},

		{name: "team", find: findTeams, file: teamsFile, idPrefixes: []string{"team-"}},
		{name: "team_organization_members", find: findMemberLists(api.ByMembership), field: teamMembers},
		{name: "team_members", find: findMemberLists(api.ByUsername), field: teamMembers, onRequest: true},
		{name: "team_organization_member", find: findTeamMembers(api.ByMembership), field: teamMembers, onRequest: true},
		{name: "team_member", find: findTeamMembers(api.ByUsername), field: teamMembers, onRequest: true},
		{name: "team_token", find: findTeamTokens, secrets: secret("token"), rules: tokenRules},
		{name: "team_notification_configuration", find: findNotifications("team"), secrets: notificationSecrets},
		{name: "organization_membership", find: findMemberships, file: teamsFile, idPrefixes: []string{"ou-", "user-"}},

		{name: "policy_set", find: findPolicySets, file: policiesFile, idPrefixes: []string{"polset-"}, rules: map[string]rule{
			"policy_ids": unlessEmpty, "policy_tool_version": unlessEmpty,
			"workspace_ids": never, // hcptf_workspace_policy_set owns those, in the workspace's file.
		}},
		{name: "policy_set_parameter", find: findParameters, secrets: valueIfSensitive, rules: map[string]rule{"value": unlessSensitive}},
		{name: "policy", find: findPolicies, file: policiesFile},

		{name: "registry_module", find: findModules, file: registryFile, idPrefixes: []string{"mod-"}, rules: map[string]rule{
			"name": always, "module_provider": always, "namespace": ifPublic, "vcs_repo.display_identifier": unlessSameAs("identifier"),
		}},
		{name: "no_code_module", find: findNoCodeModules, rules: map[string]rule{"version_pin": unlessEmpty}},
		{name: "registry_provider", find: findProviders, file: registryFile, rules: map[string]rule{"namespace": ifPublic}},
		{name: "registry_gpg_key", find: findGPGKeys, file: registryFile},

		{name: "project", find: findProjects, scope: inProject, idPrefixes: []string{"prj-"}},
		{name: "team_project_access", find: findProjectAccess, scope: inProject},
		{name: "project_oauth_client", find: findProjectConnections, scope: inProject},
		{name: "project_policy_set", find: findPolicyScope(projectsOfSet, "_"), scope: inProject},
		{name: "project_policy_set_exclusion", find: findPolicyScope(projectsExcluded, "/"), scope: inProject},
		{name: "project_notification_configuration", find: findNotifications("project"), scope: inProject, secrets: notificationSecrets},
		{
			name: "variable_set", find: findVariableSets, file: "variable-sets.tf", scope: inProject, idPrefixes: []string{"varset-"},
			standsAlone: true, rules: map[string]rule{"stack_ids": unlessEmpty, "workspace_ids": never},
		},
		{name: "project_variable_set", find: findSetAttachments(projectsOfVariables), scope: inProject},

		{
			name: "workspace", find: findWorkspaces, file: "workspaces.tf", scope: inWorkspace, idPrefixes: []string{"ws-"},
			standsAlone: true, rules: workspaceRules,
		},
		{name: "variable", find: findVariables, scope: inWorkspace, secrets: valueIfSensitive, rules: map[string]rule{"value": unlessSensitive}},
		{name: "workspace_variable_set", find: findSetAttachments(workspacesOfVariables), scope: inWorkspace},
		{name: "team_access", find: findWorkspaceAccess, scope: inWorkspace, rules: map[string]rule{"access": always}},
		{name: "workspace_policy_set", find: findPolicyScope(workspacesOfSet, "_"), scope: inWorkspace},
		{name: "workspace_policy_set_exclusion", find: findPolicyScope(workspacesExcluded, "/"), scope: inWorkspace},
		{name: "workspace_run_task", find: findWorkspaceTasks, scope: inWorkspace},
		{name: "run_trigger", find: findRunTriggers, scope: inWorkspace},
		{name: "remote_state_consumer", find: findStateConsumers, scope: inWorkspace},
		{name: "notification_configuration", find: findNotifications("workspace"), scope: inWorkspace, secrets: notificationSecrets},
		// These two are history, and not settings.
		{name: "configuration_version", find: findCurrentCode, scope: inWorkspace, onRequest: true},
		{name: "run", find: findCurrentRuns, scope: inWorkspace, onRequest: true},
	}
}

// dataSourceTypes holds the data sources whose names are not their resources'.
var dataSourceTypes = map[string]string{"organization_membership": "organization_member", "organization_run_task": "run_task"}

// An expiry in the configuration would fail the token's next rotation, once it has passed.
var tokenRules = map[string]rule{"expired_at": never}

var workspaceRules = map[string]rule{
	"project_id": unlessEmpty, "terraform_version": unlessEmpty, "tags": unlessEmpty, "tag_names": unlessEmpty,
	"queue_all_runs": unlessEmpty, "global_remote_state": unlessEmpty, "project_remote_state": unlessEmpty,
	"source_name": unlessEmpty, "source_url": unlessEmpty,
	"file_triggers_enabled": unlessTrue, "structured_run_output_enabled": unlessTrue,
	"inherits_project_auto_destroy": ifExemptFromAutoDestroy,
	// hcptf_remote_state_consumer owns those, since two workspaces may read each other's state.
	"remote_state_consumer_ids": never,
}
