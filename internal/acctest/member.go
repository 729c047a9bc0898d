package acctest

import (
	"fmt"
	"net/http"
	"strings"
)

// InviteMember adds somebody to the organization, in a team of their own, and returns the user's ID.
func (a *API) InviteMember(email string) string {
	a.env.T.Helper()
	name, _, _ := strings.Cut(email, "@")
	team := a.Create(a.In("teams"), "teams", JSON(Object{"name": a.env.Name(name)})).ID()
	return a.Do(http.MethodPost, a.In("organization-memberships"), fmt.Sprintf(`{"data":{"type":"organization-memberships",
		"attributes":{"email":%q},"relationships":{"teams":{"data":[{"type":"teams","id":%q}]}}}}`,
		email, team)).Text("relationships.user.data.id")
}
