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

// Team reads a team afresh.
func (c *Client) Team(ctx context.Context, id string) (Team, error) {
	got, err := getObject[Team](ctx, c, route("teams", id), nil)
	return newTeam(got.Data), err
}

// TeamByName finds the team of exactly that name.
func (c *Client) TeamByName(ctx context.Context, organization, name string) (Team, error) {
	team, err := findNamed(ctx, c, nameSearch[Team]{
		noun: "team", organization: organization, name: name, filtered: true,
		candidates: objects(ctx, c, route("organizations", organization, "teams"), url.Values{"filter[names]": {name}}, newTeam),
		identify:   func(t Team) (string, string) { return t.ID, t.Name },
	})
	team.Organization = cmp.Or(team.Organization, organization) // Not every server names it.
	return team, err
}
