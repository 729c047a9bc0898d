package team_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func team(arguments string) string {
	return fmt.Sprintf("resource \"hcptf_team\" \"test\" {\n%s\n}\n", arguments)
}

func expectRights(env *acctest.Env, id, want string) {
	env.T.Helper()
	var held []string
	access, _ := env.API.Get("teams/" + id).At("attributes.organization-access").(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(access)) {
		if access[name] == true {
			held = append(held, name)
		}
	}
	acctest.Equal(env.T, "the rights", strings.Join(held, " "), want)
}

func TestAccRightsTurnOnWhatTheyNeed(t *testing.T) {
	env := acctest.New(t)
	env.API.Require("teams")
	cli := env.CLI()
	cli.Apply(team(`name = "@@crew"
		organization_access = { manage_projects = true, manage_teams = true }`))
	id := cli.ID("hcptf_team.test")
	expectRights(env, id, "manage-membership manage-projects manage-teams manage-workspaces read-projects read-workspaces")
	cli.Apply(team(`name = "@@crew"`))
	expectRights(env, id, "")
}

func TestBadArgumentsFailInThePlan(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.ExpectInvalid("hcptf_team", map[string]string{
		"name = \"a\"\norganization_access = { manage_teams = true, manage_membership = false }":  "manage_teams without manage_membership",
		"name = \"b\"\norganization_access = { manage_projects = true, read_workspaces = false }": "read_projects without read_workspaces",
		"name = \"owners\"\norganization_access = { manage_teams = false }":                       "owners team has every right",
	})
	env.CLI().Write(`
		resource "hcptf_organization_membership" "a" { email = "Ada <ada@acme.example>" }
		resource "hcptf_team_members" "b" {
			team_id   = "owners"
			usernames = ["ada@acme.example"]
		}`).Plan().Fails("be one email address", "Invalid team_id", "be a user name")
}

func TestRightThatTheServerDropsIsAnError(t *testing.T) {
	env := acctest.NewSandbox(t)
	id := env.API.CreateNamed("teams", "crew")
	env.Sandbox.Inject(sandbox.Fault{
		Method: http.MethodPatch, Path: id + "$", Status: http.StatusOK, Body: acctest.JSON(acctest.Object{"data": env.API.Get("teams/" + id)}),
	})
	env.CLI().Write(team(`name = "crew"
		adopt_existing = true
		organization_access = { manage_agent_pools = true }`)).TryApply().Fails("did not keep organization_access.manage_agent_pools")
}

func TestOwnersTeamIsAdoptedButNeverRenamedOrDeleted(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.SetPlan(env.Organization, "Free")
	cli, owners := env.CLI(), team("name = \"owners\"\nadopt_existing = true")
	env.ExpectNoWrites(func() {
		cli.Apply(owners)
		cli.TryApply("-replace=hcptf_team.test").Fails("cannot be deleted")
		cli.Write(team(`name = "admins"`)).Plan().Fails("cannot be renamed", "removed {")
		cli.Write("").Plan().Fails("cannot be deleted", "removed {", "state rm")
	})
}

func TestPlanWarnsBeforeItHarmsTheTeamOfItsOwnToken(t *testing.T) {
	env := acctest.NewSandbox(t)
	role := env.API.NewRole("admins", `{"manage-membership":true,"manage-teams":true}`)
	env.Token = role.Token
	cli := env.CLI()
	cli.Write(team("name = \"admins\"\nadopt_existing = true\norganization_access = { manage_teams = true }")).TryApply().OK()
	cli.Write(team(`name = "admins"`)).Plan().OK().Says("takes rights from the provider's own token", "loses manage_teams, manage_membership")
	cli.Plan("-destroy").OK().Says("deletes the team whose token the provider uses")
	env.ExpectNothingDenied()
}

func TestDataSourcesListTeamsAndMembers(t *testing.T) {
	env := acctest.NewSandbox(t)
	crew, ada := env.API.NewRole("crew", "{}").TeamID, env.AddMember("ada")
	env.API.InviteMember("invited@acme.example")
	cli := env.CLI()
	cli.Write(`
		data "hcptf_teams" "all" {}
		data "hcptf_organization_members" "all" {}`).TryApply().OK()
	teams, members := cli.State()["data.hcptf_teams.all"], cli.State()["data.hcptf_organization_members.all"]
	acctest.Equal(t, "the names", teams.Text("names"), `["crew","invited","owners"]`)
	acctest.Equal(t, "the ID", teams.Text("ids.crew"), crew)
	acctest.Equal(t, "the first member", members.Text("members.0.organization_membership_id")+members.Text("members.0.username"), ada+"ada")
	acctest.Equal(t, "a member beyond ada and the founder", members.Text("members.2"), "")
	acctest.Equal(t, "who is waiting", members.Text("members_waiting.0.email"), "invited@acme.example")
	env.ExpectConformance()
}
