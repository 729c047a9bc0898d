package acctest

import "net/http"

// CreateTeamToken gives a team a token, or its legacy token if description is blank.
func (a *API) CreateTeamToken(teamID, description string) Object {
	a.env.T.Helper()
	if description == "" {
		return a.Create("teams/"+teamID+"/authentication-token", "authentication-tokens", "{}")
	}
	return a.Create("teams/"+teamID+"/authentication-tokens", "authentication-tokens", JSON(Object{"description": description}))
}

// CreateOrganizationToken gives the organization a token, in place of any that it has.
func (a *API) CreateOrganizationToken() Object {
	a.env.T.Helper()
	return a.Create(a.In("authentication-token"), "authentication-tokens", "{}")
}

// AcceptsSecret reports whether one can sign in with a token's secret.
func (a *API) AcceptsSecret(secret string) bool {
	a.env.T.Helper()
	holder := *a
	holder.token = secret
	status, _ := holder.Try(http.MethodGet, "account/details", "")
	return status == http.StatusOK
}
