// Package acctest is the harness of the acceptance tests: a server, a real CLI, and a way to see
// the server's side that shares no code with the provider.
//
// Each test gets a sandbox of its own. With HCPTF_ACC_LIVE set, tests that need none of the
// sandbox's controls run against the server in TFE_HOSTNAME instead, and the rest skip.
package acctest

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// T is a *testing.T, or a stand-in that collects failures so that a random case can be shrunk.
type T interface {
	testing.TB
	Parallel()
}

// Env is one test's server.
type Env struct {
	T T
	// Sandbox is nil on a live server.
	Sandbox *sandbox.Server
	API     *API

	Hostname, Token, Organization, CACertFile string
	// Timing is what the provider runs with. Change it before the first CLI or Test.
	Timing api.Timing
	// ProviderArguments is added to the provider block.
	ProviderArguments string

	prefix string
}

// QuickTiming keeps tests short. No test may depend on how long anything takes.
var QuickTiming = api.Timing{
	Retry:   time.Second,
	Backoff: 10 * time.Millisecond,
	Poll:    20 * time.Millisecond,
	Quiet:   150 * time.Millisecond,
	Minute:  time.Second,
}

// New starts a parallel test that can run on any server.
func New(t T) *Env {
	t.Helper()
	if !isLive() {
		return NewSandbox(t)
	}
	t.Parallel()
	env := &Env{
		T: t, prefix: "hcptf-" + strings.ToLower(rand.Text()[:8]) + "-",
		Hostname: os.Getenv("TFE_HOSTNAME"), Token: os.Getenv("TFE_TOKEN"),
		Organization: os.Getenv("TFE_ORGANIZATION"), CACertFile: os.Getenv("TFE_CA_CERT_FILE"),
	}
	if env.Hostname == "" || env.Token == "" || env.Organization == "" {
		t.Fatal("live tests need TFE_HOSTNAME, TFE_TOKEN and TFE_ORGANIZATION")
	}
	env.API = newAPI(env)
	t.Cleanup(env.sweep)
	return env
}

// NewSandbox starts a parallel test that needs the sandbox's controls.
func NewSandbox(t T, configure ...func(*sandbox.Options)) *Env {
	t.Helper()
	if isLive() {
		t.Skip("needs the sandbox's controls")
	}
	t.Parallel()
	options := sandbox.Options{
		CLI: CLIPath(t), Record: true, Rate: 10_000, RunListRate: 10_000,
		ProcessingDelay: 20 * time.Millisecond, ForceCancelDelay: time.Second,
	}
	for _, change := range configure {
		change(&options)
	}
	server, err := sandbox.Start(options)
	if err != nil {
		t.Fatalf("starting the sandbox: %v", err)
	}
	t.Cleanup(func() {
		if err := server.Close(); err != nil {
			t.Errorf("closing the sandbox: %v", err)
		}
	})
	env := &Env{
		T: t, Sandbox: server, Timing: QuickTiming,
		Hostname: server.Hostname(), Token: server.Token(), Organization: sandbox.Organization, CACertFile: server.CACertFile(),
	}
	env.API = newAPI(env)
	return env
}

// WithQuirks is an option of NewSandbox.
func WithQuirks(quirks sandbox.Quirks) func(*sandbox.Options) {
	return func(options *sandbox.Options) { options.Quirks = quirks }
}

func isLive() bool { return os.Getenv("HCPTF_ACC_LIVE") != "" }

// Name makes a name unique on a live server, where it also marks the object for clean-up.
func (e *Env) Name(name string) string { return e.prefix + name }

// Client returns the provider's own API client, for tests of the layers beneath the plugin.
func (e *Env) Client() *api.Client {
	e.T.Helper()
	client, err := api.New(api.Config{
		Hostname: e.Hostname, Token: e.Token, Organization: e.Organization, CACertFile: e.CACertFile,
		BulkRefresh: true, UserAgent: providerAgent, Timing: e.Timing,
	})
	if err != nil {
		e.T.Fatal(err)
	}
	return client
}

// RequiredProviders is the terraform block of every test configuration.
const RequiredProviders = `terraform {
  required_providers {
    hcptf = { source = "registry.terraform.io/terraformproviderhcptf/hcptf" }
  }
}
`

// Config completes a configuration. It adds the terraform and provider blocks unless they are
// there, and turns each @@ into the prefix that Name adds.
func (e *Env) Config(body string) string {
	body = strings.ReplaceAll(body, "@@", e.prefix)
	if !strings.Contains(body, `provider "hcptf"`) {
		body += fmt.Sprintf("\nprovider \"hcptf\" {\n  hostname = %q\n  token = %q\n  organization = %q\n  ca_cert_file = %q\n  %s\n}\n",
			e.Hostname, e.Token, e.Organization, e.CACertFile, e.ProviderArguments)
	}
	if !strings.Contains(body, "required_providers") {
		body += "\n" + RequiredProviders
	}
	return body
}

const providerAgent = "terraform-provider-hcptf"

// Requests returns what the provider has sent since the sandbox's record was last reset.
func (e *Env) Requests() []sandbox.Request {
	return slices.DeleteFunc(slices.Clone(e.Sandbox.Requests()), func(r sandbox.Request) bool {
		return !strings.HasPrefix(r.Header.Get("User-Agent"), providerAgent)
	})
}

// Writes is Requests less the reads, each as "METHOD path body".
func (e *Env) Writes() []string {
	var writes []string
	for _, r := range e.Requests() {
		if r.Method != http.MethodGet {
			writes = append(writes, fmt.Sprintf("%s %s %.2000s", r.Method, r.Path, r.Body))
		}
	}
	return writes
}

// Count counts the provider's requests of one method whose path matches a regular expression.
func (e *Env) Count(method, pathPattern string) int {
	pattern, count := regexp.MustCompile(pathPattern), 0
	for _, r := range e.Requests() {
		if r.Method == method && pattern.MatchString(r.Path) {
			count++
		}
	}
	return count
}

// ExpectNoWrites fails the test if the provider writes anything during do.
func (e *Env) ExpectNoWrites(do func()) {
	e.T.Helper()
	before := len(e.Writes())
	do()
	if writes := e.Writes()[before:]; len(writes) > 0 {
		e.T.Fatalf("expected no write, got:\n%s", strings.Join(writes, "\n"))
	}
}

// ExpectOnlyNotes fails the test if the provider writes anything during do but comments on runs.
func (e *Env) ExpectOnlyNotes(do func()) {
	e.T.Helper()
	before := len(e.Writes())
	do()
	for _, write := range e.Writes()[before:] {
		if !strings.HasSuffix(strings.Fields(write)[1], "/comments") {
			e.T.Fatalf("expected no write but a note, got: %s", write)
		}
	}
}

// sweep removes what a test left on a live server.
func (e *Env) sweep() {
	for _, collection := range []string{"workspaces", "varsets", "projects", "agent-pools", "teams", "ssh-keys", "tasks", "oauth-clients"} {
		path := "organizations/" + e.Organization + "/" + collection
		if status, _ := e.API.Try(http.MethodGet, path, ""); status != http.StatusOK {
			continue
		}
		for _, item := range e.API.List(path) {
			if strings.HasPrefix(item.Text("attributes.name"), e.prefix) {
				if status, _ := e.API.Try(http.MethodDelete, collection+"/"+item.ID(), ""); status >= http.StatusBadRequest {
					e.T.Errorf("clean-up left %s behind: status %d", item.ID(), status)
				}
			}
		}
	}
}

// CLIPath is the CLI under test: TF_ACC_TERRAFORM_PATH, or else terraform or tofu from PATH.
func CLIPath(t testing.TB) string {
	t.Helper()
	terraform, _ := exec.LookPath("terraform")
	tofu, _ := exec.LookPath("tofu")
	path := cmp.Or(os.Getenv("TF_ACC_TERRAFORM_PATH"), terraform, tofu)
	if path == "" {
		t.Fatal("acceptance tests need terraform or tofu; `make test` installs one")
	}
	return path
}
