package consistency

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

const teamAccessField = "attributes.organization-access"

func teamArguments() map[string]argument {
	args := map[string]argument{
		"organization":                  organizationCase,
		"name":                          {A: `"$N one"`, B: `"$N, two"`, Field: "attributes.name"},
		"visibility":                    {A: `"secret"`, B: `"organization"`, Default: "secret", Field: "attributes.visibility"},
		"sso_team_id":                   {A: `"première"`, B: `"second"`, Empty: `""`, Field: "attributes.sso-team-id"},
		"allow_member_token_management": {A: "true", B: "false", Default: true, Field: "attributes.allow-member-token-management"},
		"adopt_existing":                clientSide("true", "false"),
	}
	independent := strings.Fields(`manage_policies manage_policy_overrides delegate_policy_overrides manage_run_tasks manage_vcs_settings
		manage_agent_pools manage_modules manage_providers`)
	linked := strings.Fields(`manage_projects manage_workspaces read_projects read_workspaces
		manage_organization_access manage_teams access_secret_teams manage_membership`)
	switches := map[string][2]string{}
	for _, name := range slices.Concat(independent, linked) {
		switches[name] = offOn
	}
	permissionCases(args, "teams", "organization_access", teamAccessField, switches)
	// These turn each other on, so they do not combine freely.
	for _, name := range linked {
		arg := args["organization_access."+name]
		arg.Also, arg.Alone = []string{teamAccessField}, true
		args["organization_access."+name] = arg
	}
	return args
}

// teamsAndPeople gives each instance of a member resource a team of its own, and two people to choose from.
func teamsAndPeople(env *acctest.Env) string {
	teams := acctest.Object{}
	const instances = "team_id username usernames organization_membership_id organization_membership_ids adopt_existing other"
	for name := range strings.FieldsSeq(instances) {
		teams[name] = env.API.CreateNamed("teams", name)
	}
	return fmt.Sprintf("locals {\n  teams = %s\n  ada = %q\n  grace = %q\n}\n", acctest.JSON(teams),
		env.AddMember("ada"), env.AddMember("grace"))
}

func observeTeamMembers(env *acctest.Env, state acctest.Object) acctest.Object {
	var names, memberships []any
	for _, membership := range env.API.List(acctest.TeamMembersPath(state.Text("team_id"))) {
		name, _, _ := strings.Cut(membership.Text("attributes.email"), "@")
		names, memberships = append(names, name), append(memberships, membership.ID())
	}
	return acctest.Object{"team": state["team_id"], "people": map[string]any{"names": names, "memberships": memberships}}
}

func emptyTeam(env *acctest.Env, state acctest.Object) {
	for _, membership := range env.API.List(acctest.TeamMembersPath(state.Text("team_id"))) {
		env.API.EditTeam(http.MethodDelete, state.Text("team_id"), membership.ID())
	}
}

func teamMembersSubject(typeName, name string, arg argument) subject {
	return subject{
		Type: typeName, Setup: teamsAndPeople, Observe: observeTeamMembers, Delete: emptyTeam,
		Base: map[string]string{"team_id": `local.teams["$N"]`, name: arg.A},
		Args: map[string]argument{
			"team_id": {A: `local.teams["$N"]`, B: `local.teams["other"]`, Field: "team", Replaces: true, Alone: true},
			name:      arg,
		},
	}
}

func teamMemberSubject(typeName, name, field, a, b string) subject {
	s := teamMembersSubject(typeName, name, argument{A: a, B: b, Field: field + ".0", Replaces: true})
	s.Args["adopt_existing"] = clientSide("true", "false")
	s.Check = func(env *acctest.Env, change transition) {
		acctest.Equal(env.T, change.Step+": the number of members", len(env.API.PeopleOn(change.After.Text("team_id"))), 1)
	}
	return s
}

func teamListSubject(typeName, name, field, a, b string) subject {
	return teamMembersSubject(typeName, name, argument{
		A: "[" + a + "]", B: "[" + b + ", " + a + "]", Empty: "[]", Field: field, Also: []string{"people"}, Drift: emptyTeam,
	})
}

var _ = register(
	subject{
		Type: "hcptf_team", Base: map[string]string{"name": `"$N"`}, Path: byID("teams"), Args: teamArguments(),
		Setup: func(env *acctest.Env) string {
			env.Sandbox.CreateOrganization("other")
			return ""
		},
	},
	subject{
		Type: "hcptf_organization_membership", Base: map[string]string{"email": `"$N@acme.example"`}, Path: byID("organization-memberships"),
		Setup: func(env *acctest.Env) string {
			env.Sandbox.CreateOrganization("other")
			return ""
		},
		Args: map[string]argument{
			"organization":   organizationCase,
			"email":          {A: `"$N+one@acme.example"`, B: `"$N+two@acme.example"`, Field: "attributes.email", Replaces: true},
			"adopt_existing": clientSide("true", "false"),
		},
	},
	teamMemberSubject("hcptf_team_member", "username", "people.names", `"ada"`, `"grace"`),
	teamMemberSubject("hcptf_team_organization_member", "organization_membership_id", "people.memberships", "local.ada", "local.grace"),
	teamListSubject("hcptf_team_members", "usernames", "people.names", `"ada"`, `"grace"`),
	teamListSubject("hcptf_team_organization_members", "organization_membership_ids", "people.memberships", "local.ada", "local.grace"),
)
