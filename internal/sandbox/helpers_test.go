package sandbox_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const org = sandbox.Organization

// fixture is a sandbox with go-tfe as an independent client.
type fixture struct {
	*sandbox.Server
	t   testing.TB
	api *tfe.Client
}

func start(t testing.TB, opts sandbox.Options) *fixture {
	t.Helper()
	if opts.Rate == 0 {
		opts.Rate = 100000
	}
	if opts.ProcessingDelay == 0 {
		opts.ProcessingDelay = time.Millisecond
	}
	opts.CLI = os.Getenv("TF_ACC_TERRAFORM_PATH")
	_, opts.Record = t.(*testing.T)
	s := must(sandbox.Start(opts))
	t.Cleanup(func() { check(s.Close()) })
	f := &fixture{Server: s, t: t}
	f.api = f.client(s.Token())
	return f
}

func (f *fixture) client(token string) *tfe.Client {
	return must(tfe.NewClient(&tfe.Config{Address: "https://" + f.Hostname(), Token: token, HTTPClient: f.HTTPClient()}))
}

func (f *fixture) workspace(name string) *tfe.Workspace {
	return must(f.api.Workspaces.Create(f.t.Context(), org, tfe.WorkspaceCreateOptions{Name: &name}))
}

// send makes a request that go-tfe cannot or would not.
func (f *fixture) send(method, path, body string) (int, string) {
	req := must(http.NewRequestWithContext(f.t.Context(), method, "https://"+f.Hostname()+"/api/v2/"+path, strings.NewReader(body)))
	req.Header.Set("Authorization", "Bearer "+f.Token())
	req.Header.Set("Content-Type", "application/vnd.api+json")
	resp, err := f.HTTPClient().Do(req)
	check(err)
	defer func() { check(resp.Body.Close()) }()
	return resp.StatusCode, string(must(io.ReadAll(resp.Body)))
}

func (f *fixture) expect(method, path, body string, status int, text string) {
	f.t.Helper()
	if got, reply := f.send(method, path, body); got != status || !strings.Contains(reply, text) {
		f.t.Errorf("%s %s %s: got %d %s, want %d with %q", method, path, body, got, reply, status, text)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func refused(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

func document(kind, attributes string) string {
	return `{"data":{"type":"` + kind + `","attributes":{` + attributes + `}}}`
}

// destination returns a loopback URL that answers 200.
func (f *fixture) destination() string {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	f.t.Cleanup(server.Close)
	return server.URL
}
