package acctest

import (
	"fmt"
	"net/http"
)

// CreatePolicy makes an advisory Sentinel policy, and returns its ID.
func (a *API) CreatePolicy(name, text string) string {
	a.env.T.Helper()
	id := a.Create(a.In("policies"), "policies", fmt.Sprintf(`{"name":%q,"enforcement-level":"advisory"}`, name)).ID()
	a.UploadPolicy(id, text)
	return id
}

// UploadPolicy replaces the text of a policy.
func (a *API) UploadPolicy(id, text string) {
	a.env.T.Helper()
	a.Do(http.MethodPut, "policies/"+id+"/upload", text)
}

// PolicyText downloads the text of a policy.
func (e *Env) PolicyText(id string) string {
	e.T.Helper()
	text, err := e.Client().Policies().Text(e.T.Context(), id)
	must(e.T, err)
	return text
}
