package consistency

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"

func organizationSwitch(field string, byDefault bool) argument {
	arg := argument{A: "true", B: "false", Field: "attributes." + field, Default: byDefault}
	if byDefault {
		arg.A, arg.B = arg.B, arg.A
	}
	return arg
}

func unmanagedOrganizationSwitch(field, group string, also ...string) argument {
	return argument{A: "true", B: "false", Field: "attributes." + field, Unmanaged: true, Group: group, Also: also}
}

// sessionMinutes reads null as the default that the documentation gives it.
func sessionMinutes(field string) argument {
	return argument{A: "60", B: "120", Field: field, Default: 20160, Value: func(server acctest.Object) any {
		if minutes := server.At(field); minutes != nil {
			return minutes
		}
		return 20160
	}}
}

var _ = register(subject{
	Type:  "hcptf_organization",
	Setup: func(*acctest.Env) string { return "" },
	Base:  map[string]string{"name": `"$N"`, "email": `"admin@example.com"`},
	Path:  byID("organizations"),
	Args: map[string]argument{
		// Only its letter case can change, and the server ignores that.
		"name":                     {A: `"$N"`, B: `upper("$N")`, NeverUnknown: true, Alone: true},
		"email":                    {A: `"one@example.com"`, B: `"two@example.com"`, Field: "attributes.email"},
		"session_timeout_minutes":  sessionMinutes("attributes.session-timeout"),
		"session_remember_minutes": sessionMinutes("attributes.session-remember"),
		"collaborator_auth_policy": {
			A: `"two_factor_mandatory"`, B: `"password"`, Field: "attributes.collaborator-auth-policy", Default: "password",
		},
		"owners_team_saml_role_id": {A: `"admins"`, B: `"owners"`, Empty: `""`, Field: "attributes.owners-team-saml-role-id"},
		"cost_estimation_enabled":  unmanagedOrganizationSwitch("cost-estimation-enabled", ""),
		"stacks_enabled":           unmanagedOrganizationSwitch("stacks-enabled", ""),
		"send_passing_statuses_for_untriggered_speculative_plans": unmanagedOrganizationSwitch(
			"send-passing-statuses-for-untriggered-speculative-plans", "statuses", "attributes.aggregated-commit-status-enabled"),
		"aggregated_commit_status_enabled": unmanagedOrganizationSwitch(
			"aggregated-commit-status-enabled", "statuses", "attributes.send-passing-statuses-for-untriggered-speculative-plans"),
		"speculative_plan_management_enabled": organizationSwitch("speculative-plan-management-enabled", true),
		"assessments_enforced":                organizationSwitch("assessments-enforced", false),
		"allow_force_delete_workspaces":       organizationSwitch("allow-force-delete-workspaces", false),
		"enforce_hyok":                        organizationSwitch("enforce-hyok", false),
		"max_ttl_enabled":                     organizationSwitch("max-ttl-enabled", false),
		"user_tokens_enabled": {
			A: "true", B: "true", Field: "attributes.user-tokens-enabled", Default: true,
			NoDrift: "false locks this suite's token out, so the service's own tests cover it",
		},
		"deletion_policy": clientSide(`"retain"`, `"force"`),
		"adopt_existing":  clientSide("true", "false"),
	},
}, subject{
	Type: "hcptf_organization_default_settings",
	Setup: func(env *acctest.Env) string {
		env.Sandbox.CreateOrganization("other")
		return ""
	},
	Each: `
		resource "hcptf_organization" "of_$N" {
			name  = "of_$N"
			email = "admin@example.com"
		}
		resource "hcptf_agent_pool" "of_$N" {
			count        = 2
			organization = hcptf_organization.of_$N.name
			name         = "pool-${count.index}"
		}`,
	Base: map[string]string{"organization": "hcptf_organization.of_$N.name"},
	Path: func(state acctest.Object) string { return "organizations/" + state.Text("organization") },
	Observe: func(env *acctest.Env, state acctest.Object) acctest.Object {
		server := env.API.Get("organizations/" + state.Text("organization"))
		server["organization"] = server.ID()
		return server
	},
	Undeletable: "every organization has these settings",
	Args: map[string]argument{
		"organization": {A: `"sandbox"`, B: `"other"`, Field: "organization", Replaces: true, Required: true, NeverUnknown: true, Alone: true},
		"default_execution_mode": {
			A: `"local"`, B: `"remote"`, Group: "execution", Field: "attributes.default-execution-mode", Default: "remote",
		},
		"default_agent_pool_id": {
			A: "hcptf_agent_pool.of_$N[0].id", B: "hcptf_agent_pool.of_$N[1].id", Empty: `""`, Group: "execution", MayReplace: true,
			Together: map[string]string{"default_execution_mode": `"agent"`},
			Field:    "relationships.default-agent-pool", Also: []string{"attributes.default-execution-mode"},
		},
	},
})
