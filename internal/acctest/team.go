package acctest

import (
	"slices"
	"strings"
)

// AddMember gives the organization a member who has accepted their invitation, and returns the membership's ID.
// Their address is their name at acme.example.
func (e *Env) AddMember(name string) string {
	e.T.Helper()
	id, err := e.Sandbox.AddMember(e.Organization, name, strings.ToLower(name)+"@acme.example")
	must(e.T, err)
	return id
}

// EditTeam adds (POST) or removes (DELETE) members of a team, given by their memberships.
func (a *API) EditTeam(method, teamID string, membershipIDs ...string) {
	a.env.T.Helper()
	for _, id := range membershipIDs {
		a.Relate(method, TeamMembersPath(teamID), "organization-memberships", id)
	}
}

// TeamMembersPath is where a team's memberships are listed and changed.
func TeamMembersPath(teamID string) string {
	return "teams/" + teamID + "/relationships/organization-memberships"
}

// PeopleOn returns the part before the @ of the address of each person on a team, sorted.
func (a *API) PeopleOn(teamID string) []string {
	a.env.T.Helper()
	var names []string
	for _, membership := range a.List(TeamMembersPath(teamID) + "?filter[is_service_account]=false") {
		name, _, _ := strings.Cut(membership.Text("attributes.email"), "@")
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}
