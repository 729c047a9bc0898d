package team_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func expectPeople(env *acctest.Env, teamID, want string) {
	env.T.Helper()
	acctest.Equal(env.T, "the members", strings.Join(env.API.PeopleOn(teamID), " "), want)
}

// members writes a resource of type hcptf_team_KIND.
func members(kind, label, teamID, argument string) string {
	return fmt.Sprintf("resource \"hcptf_team_%s\" %q {\nteam_id = %q\n%s\n}\n", kind, label, teamID, argument)
}

func membership(label, email string) string {
	return fmt.Sprintf("resource \"hcptf_organization_membership\" %q {\nemail = %q\n}\n", label, email)
}

// ownedByAda makes ada the only owner, and gives the provider her token.
func ownedByAda(env *acctest.Env) (ownersID, ada string) {
	ownersID, ada = env.API.List(env.API.In("teams?filter[names]=owners"))[0].ID(), env.AddMember("ada")
	founder := env.API.List(acctest.TeamMembersPath(ownersID))[0].ID()
	env.API.EditTeam(http.MethodPost, ownersID, ada)
	env.API.EditTeam(http.MethodDelete, ownersID, founder)
	token, err := env.Sandbox.MemberToken(ada)
	acctest.Must(env.T, err)
	env.Token = token
	return ownersID, ada
}

func TestLetterCaseOfAddressesAndNamesChangesNothing(t *testing.T) {
	env := acctest.NewSandbox(t)
	one, all := env.API.CreateNamed("teams", "one"), env.API.CreateNamed("teams", "all")
	env.AddMember("Ada")
	spelt := func(label, email, name string) string {
		return membership("same", "same-"+email) + membership(label, email) + members("member", "test", one, fmt.Sprintf("username = %q", name)) +
			members("members", "test", all, fmt.Sprintf("usernames = [%q]", name))
	}
	cli := env.CLI()
	cli.Apply(spelt("old", "Grace@Acme.example", "ADA"))
	// The address changes too, as it does where the email address is the key of a for_each.
	env.ExpectNoWrites(func() { cli.Apply(spelt("new", "grace@acme.example", "ada")).Says("looks like a move") })
	expectPeople(env, one, "ada")
	expectPeople(env, all, "ada")
	env.ExpectConformance()
}

func TestMemberWhoChangesTheirAddressIsNotThrownOut(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	cli.Write(membership("test", "new@acme.example")).TryApply().OK()
	cli.WriteFile("terraform.tfstate", strings.ReplaceAll(cli.ReadFile("terraform.tfstate"), "new@", "old@"))
	cli.Write(membership("test", "old@acme.example")).Plan().Fails("has changed their email address", `Set email = "new@acme.example"`)
	cli.Write(membership("test", "new@acme.example")).ExpectEmptyPlan()
}

func TestListRemovesOnlyPeopleWhomThePlanShowed(t *testing.T) {
	for kind, argument := range map[string]string{
		"members": `usernames = ["Ada"]`, "organization_members": `organization_membership_ids = ["ADA"]`,
	} {
		t.Run(kind, func(t *testing.T) {
			env := acctest.NewSandbox(t)
			// The team's token gives it a service account, which is no concern of the list.
			teamID, cli := env.API.NewRole("crew", "{}").TeamID, env.CLI()
			env.Token = env.API.NewRole("admins", `{"manage-membership":true,"access-secret-teams":true}`).Token
			join := func(name string) { env.API.EditTeam(http.MethodPost, teamID, env.AddMember(name)) }

			join("known")
			cli.Write(members(kind, "test", teamID, strings.Replace(argument, "ADA", env.AddMember("ada"), 1))).
				Plan("-out=saved").OK().Says("will be removed")
			join("late")
			cli.TryApply("saved").OK().Says("left alone for now")
			expectPeople(env, teamID, "ada late")

			cli.TryApply().OK()
			expectPeople(env, teamID, "ada")
			cli.ExpectEmptyPlan()

			cli.Plan("-destroy", "-out=saved").OK()
			join("last")
			cli.TryApply("saved").OK()
			expectPeople(env, teamID, "last")
			env.ExpectNothingDenied()
		})
	}
}

func TestListsWarnOfOtherResourcesForTheirTeam(t *testing.T) {
	env := acctest.NewSandbox(t)
	id := env.AddMember("ada")
	arguments := map[string]string{
		"member": `username = "ada"`, "organization_member": fmt.Sprintf("organization_membership_id = %q", id),
		"members": "usernames = []", "organization_members": "organization_membership_ids = []",
	}
	var config string
	warns := map[string]bool{}
	for _, first := range slices.Sorted(maps.Keys(arguments)) {
		for second := range arguments {
			if first < second {
				teamID := env.API.CreateNamed("teams", first+second)
				config += members(first, second, teamID, arguments[first]) + members(second, first, teamID, arguments[second])
				warns[teamID] = strings.HasSuffix(first, "s") || strings.HasSuffix(second, "s")
			}
		}
	}
	output := env.CLI().Write(config).Plan().OK().Output
	for teamID, want := range warns {
		acctest.Equal(t, "the warning for "+teamID, strings.Contains(output, "Two resources manage the members of "+teamID), want)
	}
}

func TestSingleMembersGiveWayToAListInOneApply(t *testing.T) {
	env := acctest.NewSandbox(t)
	teamID, cli, singles, ids := env.API.CreateNamed("teams", "crew"), env.CLI(), "", []string{}
	for _, name := range strings.Fields("a b c d e f") {
		ids = append(ids, env.AddMember(name))
		singles += members("member", name, teamID, fmt.Sprintf("username = %q", name))
	}
	cli.Write(singles).TryApply().OK()
	cli.Apply(members("organization_members", "all", teamID, "organization_membership_ids = "+acctest.JSON(ids[1:])))
	expectPeople(env, teamID, "b c d e f")
	env.ExpectNoWrites(func() { cli.Apply(members("members", "all", teamID, `usernames = ["b", "c", "d", "e", "f"]`)) })
}

func TestLastOwnerStaysAndTheCallerIsWarned(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.SetPlan(env.Organization, "Free")
	env.AddMember("grace")
	owners, _ := ownedByAda(env)
	env.ProviderArguments = "adopt_existing = true"
	cli, ada := env.CLI(), membership("ada", "ada@acme.example")
	list := func(names string) string { return members("members", "owners", owners, "usernames = ["+names+"]") }
	const lastOwner = "owners team with nobody who can sign in"

	env.ExpectNoWrites(func() {
		cli.Write(ada + list(`"ada"`)).TryApply().OK()
		cli.Write(ada + list("")).Plan().Fails(lastOwner)
		cli.Write(ada).Plan().Fails(lastOwner, "from = hcptf_team_members.NAME")
		cli.Write(list(`"ada"`)).Plan().Fails(lastOwner, `removes you from organization "sandbox"`)
		cli.Write(ada + list(`"ada"`)).TryApply("-replace=hcptf_team_members.owners").Fails(lastOwner)
	})
	cli.Write(ada + list(`"grace"`)).TryApply().OK().Says(`removes you from team "owners"`)
}

func TestSingleOwnersAreCountedTogetherAndCanBeSwapped(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.AddMember("grace")
	env.AddMember("joan")
	owners, _ := ownedByAda(env)
	env.ProviderArguments = "adopt_existing = true"
	owner := func(name string) string { return members("member", name, owners, fmt.Sprintf("username = %q", name)) }
	cli := env.CLI()
	cli.Write(owner("ada") + owner("grace")).TryApply().OK()
	cli.Plan("-destroy").Fails("nobody who can sign in")
	cli.Write(owner("joan")).Plan().OK().Says(`removes you from team "owners"`)
}

func TestRemovingAListEmptiesATeamThatStays(t *testing.T) {
	env := acctest.NewSandbox(t)
	_, err := env.Sandbox.AddMember(env.Organization, "ada", "ada@example.com")
	acctest.Must(t, err)
	const team = `resource "hcptf_team" "test" { name = "test" }`
	cli := env.CLI()
	cli.Apply(team + `
resource "hcptf_team_members" "test" {
  team_id   = hcptf_team.test.id
  usernames = ["ada"]
}`)
	cli.Apply(team)
	env.API.Expect("teams/"+cli.ID("hcptf_team.test"), map[string]string{"attributes.users-count": "0"})
}
