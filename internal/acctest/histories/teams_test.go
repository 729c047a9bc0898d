package histories

import (
	"net/http"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(area{
	name: "teams", writes: 8, cases: 2,
	themes: [][]string{{"crew", "crew_invitee"}, {"invitee", "crew_invitee", "guild_list"}, {"staff_ada"}, {"squad", "squad_list"}},
	given: func(env *acctest.Env) map[string]string {
		env.AddMember("ada")
		return map[string]string{"guild": env.API.CreateNamed("teams", "guild"), "staff": env.API.CreateNamed("teams", "staff")}
	},
	blocks: []block{
		{name: "crew", kind: "hcptf_team", body: `name = "crew"
			sso_team_id = "edition-$N"`},
		{name: "squad", kind: "hcptf_team", body: `name = "squad"
			sso_team_id = "edition-$N"
			organization_access = { manage_projects = true }`},
		{name: "invitee", kind: "hcptf_organization_membership", body: `email = "invitee@acme.example"`},
		{name: "crew_invitee", kind: "hcptf_team_organization_member", body: `team_id = <crew>.id
			organization_membership_id = <invitee>.id`},
		{name: "staff_ada", kind: "hcptf_team_member", body: `team_id = local.staff
			username = "Ada"`},
		{name: "squad_list", kind: "hcptf_team_members", body: `team_id = <squad>.id
			usernames = ["ADA"]`},
		{name: "guild_list", kind: "hcptf_team_organization_members", body: `team_id = local.guild
			organization_membership_ids = [<invitee>.id]`},
	},
	objects: map[string]object{
		"crew":  {list: organization + "/teams", collection: "teams", name: "crew", field: "sso-team-id"},
		"squad": {list: organization + "/teams", collection: "teams", name: "squad", field: "sso-team-id"},
		"invitee": {
			list: organization + "/organization-memberships?filter[email]=invitee@acme.example", collection: "organization-memberships",
		},
		"crew_invitee": placeOnTeam("crew", "invitee"),
		"staff_ada":    placeOnTeam("staff", "ada"),
		"squad_list":   placeOnTeam("squad", "ada"),
		"guild_list":   placeOnTeam("guild", "invitee"),
	},
})

// placeOnTeam finds the team while that person is its only member, since the IDs of all four resources hold the team's.
func placeOnTeam(team, person string) object {
	return object{
		list: organization + "/teams", name: team,
		match: func(w *world, item acctest.Object) bool {
			return slices.Equal(w.env.API.PeopleOn(item.ID()), []string{person})
		},
		remove: func(w *world, item acctest.Object) {
			w.env.API.EditTeam(http.MethodDelete, item.ID(), item.Text("relationships.organization-memberships.data.0.id"))
		},
	}
}
