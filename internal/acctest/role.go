package acctest

import (
	"fmt"
	"net/http"
)

// Role is a team whose token a test uses in place of the owner's.
type Role struct {
	TeamID, Token string
	api           *API
}

// NewRole creates a team with that organization access, a JSON object, and gives it a token.
func (a *API) NewRole(name, organizationAccess string) Role {
	team := a.Create(a.In("teams"), "teams", fmt.Sprintf(`{"name":%q,"organization-access":%s}`, name, organizationAccess))
	token := a.Create("teams/"+team.ID()+"/authentication-token", "authentication-tokens", "{}")
	return Role{TeamID: team.ID(), Token: token.Text("attributes.token"), api: a}
}

// OnWorkspace grants access, given as the JSON attributes of the grant.
func (r Role) OnWorkspace(id, access string) Role { return r.grant("workspace", id, access) }

// OnProject grants access, given as the JSON attributes of the grant.
func (r Role) OnProject(id, access string) Role { return r.grant("project", id, access) }

func (r Role) grant(target, id, access string) Role {
	r.api.Do(http.MethodPost, "team-"+target+"s", fmt.Sprintf(`{"data":{"type":"team-%[1]ss","attributes":%[2]s,"relationships":{
		"team":{"data":{"type":"teams","id":%[3]q}},%[1]q:{"data":{"type":"%[1]ss","id":%[4]q}}}}}`, target, access, r.TeamID, id))
	return r
}

// ExpectNothingDenied fails the test if the provider has asked for something to which its token has no right.
func (e *Env) ExpectNothingDenied() {
	e.T.Helper()
	for _, r := range e.Requests() {
		if r.Denied {
			e.T.Errorf("the token has no right to %s %s?%s", r.Method, r.Path, r.Query)
		}
	}
}
