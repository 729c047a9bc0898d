package api

import (
	"cmp"
	"context"
	"net/url"
)

// Team is a team as the server reports it.
type Team struct {
	ID           string `json:"-"`
	Organization string `json:"-"`
	Name         string `json:"name"`
	Visibility   string `json:"visibility"`
	SSOTeamID    string `json:"sso-team-id"`
	UserCount    int64  `json:"users-count"`
}

func newTeam(data object[Team]) Team {
	team := data.Attributes
	team.ID, team.Organization = data.ID, data.Relationships["organization"].one().ID
	return team
}

// Teams holds the calls for teams.
// They use our own documents: go-tfe drops a team's organization.
type Teams struct{ client *Client }

// Teams returns those calls.
func (c *Client) Teams() Teams { return Teams{c} }

// Get reads a team afresh.
func (ns Teams) Get(ctx context.Context, id string) (Team, error) {
	got, err := getObject[Team](ctx, ns.client, route("teams", id), nil)
	return newTeam(got.Data), err
}

// ByName finds the team of exactly that name.
func (ns Teams) ByName(ctx context.Context, organization, name string) (Team, error) {
	team, err := findNamed(ctx, ns.client, nameSearch[Team]{
		noun: "team", organization: organization, name: name, filtered: true,
		candidates: objects(ctx, ns.client, route("organizations", organization, "teams"), url.Values{"filter[names]": {name}}, newTeam),
		identify:   func(t Team) (string, string) { return t.ID, t.Name },
	})
	team.Organization = cmp.Or(team.Organization, organization) // Not every server names it.
	return team, err
}
