package acctest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
)

// CreateNamed makes an object that needs only a name, such as a team, and returns its ID.
func (a *API) CreateNamed(collection, name string) string {
	a.env.T.Helper()
	return a.Create(a.In(collection), collection, JSON(Object{"name": a.env.Name(name)})).ID()
}

// CreateRunTask makes a run task that calls a Receiver, and returns its ID. It needs the sandbox.
func (a *API) CreateRunTask(name string) string {
	a.env.T.Helper()
	return a.Create(a.In("tasks"), "tasks", JSON(Object{"name": name, "category": "task", "url": a.env.Receiver(nil)})).ID()
}

// Receiver serves webhooks on loopback until the test ends, and returns its URL. Without a handler it answers 200.
func (e *Env) Receiver(handler http.HandlerFunc) string {
	if handler == nil {
		handler = func(http.ResponseWriter, *http.Request) {}
	}
	server := httptest.NewServer(handler)
	e.T.Cleanup(server.Close)
	return server.URL
}

// Relate adds (POST) or removes (DELETE) one member of the to-many relationship at path.
func (a *API) Relate(method, path, kind, id string) {
	a.env.T.Helper()
	a.Do(method, path, fmt.Sprintf(`{"data":[{"type":%q,"id":%q}]}`, kind, id))
}

// InviteMember adds somebody to the organization, in a team of their own, and returns the user's ID.
func (a *API) InviteMember(email string) string {
	a.env.T.Helper()
	name, _, _ := strings.Cut(email, "@")
	team := a.Create(a.In("teams"), "teams", JSON(Object{"name": a.env.Name(name)})).ID()
	return a.Do(http.MethodPost, a.In("organization-memberships"), fmt.Sprintf(`{"data":{"type":"organization-memberships",
		"attributes":{"email":%q},"relationships":{"teams":{"data":[{"type":"teams","id":%q}]}}}}`, email, team)).Text("relationships.user.data.id")
}
