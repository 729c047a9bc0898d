package estate_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(domain{
	Given: func(env *acctest.Env) map[string]string {
		env.AddMember("Ada")
		return map[string]string{"grace": env.AddMember("grace")}
	},
	NewIDs: []string{"tfe_team_member.ada"},
	// The owners are listed too, and so are the teams that other domains are given: for access, tokens and notifications.
	Listed: 4 + 1 + 3,
})

func TestImportsTeamsAndMembers(t *testing.T) {
	env := acctest.NewSandbox(t)
	objects := existing(env)
	id := func(address string) string { return objects[address].ID() }
	identity := func(address string) string { return fmt.Sprintf("{ id = %q }", id(address)) }

	generated := env.ExpectImport("hcptf_team",
		"sandbox/"+id("tfe_team.plain"), "sandbox/full-team", "sandbox/owners", id("tfe_team.by_name"), identity("tfe_team.by_membership"))
	expectGenerated(t, generated, `name = "full-team"`, "manage_workspaces = true", "allow_member_token_management = false")
	env.ExpectImport("hcptf_organization_membership", "sandbox/Invited@acme.example", id("tfe_organization_membership.invited"))
	env.ExpectImport("hcptf_team_member", id("tfe_team_member.ada"), "sandbox/GRACE/by-name", identity("tfe_team_member.ada"))
	env.ExpectImport("hcptf_team_organization_member",
		id("tfe_team_organization_member.invited"), "sandbox/grace@acme.example/by-membership")
	generated = env.ExpectImport("hcptf_team_members", "sandbox/by-name", id("tfe_team.full"))
	expectGenerated(t, generated, fmt.Sprintf("team_id = %q", id("tfe_team.by_name")), `usernames = ["Ada", "grace"]`)
	env.ExpectImport("hcptf_team_organization_members", "sandbox/owners", identity("tfe_team.by_membership"))
}

func TestImportSaysWhatIsWrongWithTheIDOfATeamMember(t *testing.T) {
	env := acctest.NewSandbox(t)
	expectBadImports(env, "hcptf_team_member", []badImport{
		{"owners/ada", "not of a form.*team-ID/USERNAME ORGANIZATION/USERNAME/TEAM"},
		{"sandbox/ada/absent", `no team named "absent"`},
		{"sandbox/nobody/owners", `no member named "nobody"`},
	})
}
