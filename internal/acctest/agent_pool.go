package acctest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"slices"
	"testing/fstest"
)

// Pool is an agent pool that was made outside Terraform.
type Pool struct {
	ID, Name string

	env *Env
}

// NewPool makes an agent pool.
func (e *Env) NewPool(name string) Pool {
	e.T.Helper()
	name = e.Name(name)
	return Pool{e.API.Create(e.API.In("agent-pools"), "agent-pools", fmt.Sprintf(`{"name":%q}`, name)).ID(), name, e}
}

func (p Pool) tokensPath() string { return "agent-pools/" + p.ID + "/authentication-tokens" }

// AddToken makes a token, and returns its ID.
func (p Pool) AddToken(description string) string {
	p.env.T.Helper()
	return p.env.API.Create(p.tokensPath(), "agent-tokens", fmt.Sprintf(`{"description":%q}`, description)).ID()
}

// TokenIDs returns the pool's valid tokens, in order of ID.
func (p Pool) TokenIDs() []string {
	p.env.T.Helper()
	var ids []string
	for _, token := range p.env.API.List(p.tokensPath()) {
		ids = append(ids, token.ID())
	}
	return slices.Sorted(slices.Values(ids))
}

// ExpectTokens fails the test unless exactly these tokens are valid.
func (p Pool) ExpectTokens(ids ...string) {
	p.env.T.Helper()
	if got, want := p.TokenIDs(), slices.Sorted(slices.Values(ids)); !slices.Equal(got, want) {
		p.env.T.Fatalf("the pool %s has the tokens %v, want %v", p.Name, got, want)
	}
}

// AddWorkspace makes a workspace that runs on the pool and has code, and returns its ID.
func (p Pool) AddWorkspace(name string) string {
	env := p.env
	env.T.Helper()
	id := env.API.Create(env.API.In("workspaces"), "workspaces",
		fmt.Sprintf(`{"name":%q,"execution-mode":"agent","agent-pool-id":%q}`, env.Name(name), p.ID)).ID()
	version := env.API.Create("workspaces/"+id+"/configuration-versions", "configuration-versions", `{"auto-queue-runs":false}`)

	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	must(env.T, files.AddFS(fstest.MapFS{"main.tf": {Data: []byte(`resource "terraform_data" "this" {}`), Mode: 0o644}}))
	must(env.T, files.Close())
	must(env.T, zipped.Close())
	must(env.T, env.Client().Storage().Upload(env.T.Context(), version.Text("attributes.upload-url"), bytes.NewReader(archive.Bytes()),
		int64(archive.Len())))
	Eventually(env.T, "the code is processed", func() bool {
		return env.API.Get("configuration-versions/"+version.ID()).Text("attributes.status") == "uploaded"
	})
	return id
}

// QueueRun starts a run with attributes given as JSON, and returns its ID once it has that status.
func (p Pool) QueueRun(workspaceID, attributes, status string) string {
	env := p.env
	env.T.Helper()
	id := env.API.Do(http.MethodPost, "runs", fmt.Sprintf(
		`{"data":{"type":"runs","attributes":%s,"relationships":{"workspace":{"data":{"type":"workspaces","id":%q}}}}}`, attributes,
		workspaceID)).ID()
	Eventually(env.T, id+" is "+status, func() bool { return env.API.Get("runs/"+id).Text("attributes.status") == status })
	return id
}
