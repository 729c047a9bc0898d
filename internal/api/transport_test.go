package api_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

var jsonAPI = http.Header{"Content-Type": {"application/vnd.api+json"}}

func TestReadsSurvivePassingFaults(t *testing.T) {
	limited := func(reset string) sandbox.Fault {
		return sandbox.Fault{Status: 429, Header: http.Header{"X-Ratelimit-Reset": {reset}, "X-Ratelimit-Limit": {reset}}}
	}
	for name, fault := range map[string]sandbox.Fault{
		"503": {Status: 503}, "500": {Status: 500}, "dropped": {Drop: true}, "cut short": {Status: 200, Body: `{"data":{"id"`},
		"429": limited("0.01"), "429 with words": limited("soon"), "429 with a timestamp": limited("1798000000"), "429 with NaN": limited("NaN"),
	} {
		t.Run(name, func(t *testing.T) {
			env := acctest.NewSandbox(t)
			env.Timing.Retry = time.Minute
			id := env.API.CreateWorkspace("app")
			for _, path := range []string{"terraform.json$", id + "$"} {
				fault.Path, fault.Times = path, 3
				env.Sandbox.Inject(fault)
			}
			workspace, err := env.Client().Workspaces().Get(t.Context(), id)
			if err != nil || workspace.Name != "app" {
				t.Fatalf("got %q, %v", workspace.Name, err)
			}
			acctest.Equal(t, "the number of reads", env.Count("GET", id+"$"), 4)
		})
	}
}

func TestLastingFaultsKeepTheServersReason(t *testing.T) {
	for name, c := range map[string]struct {
		fault sandbox.Fault
		kind  api.Kind
		says  string
	}{
		"503": {sandbox.Fault{Status: 503, Body: `{"errors":[{"status":503,"title":"Down","detail":"for repairs"}]}`},
			api.ErrServer, "503 Service Unavailable: Down: for repairs. Gave up after"},
		"429": {sandbox.Fault{Status: 429, Body: `{"errors":["slow down"]}`}, api.ErrRateLimited, "slow down. Gave up after"},
		"401": {sandbox.Fault{Status: 401, Body: "bad token"}, api.ErrUnauthorized, "came from the provider's token argument"},
		"404": {sandbox.Fault{Status: 404}, api.ErrNotFound, "when the token may not use it"},
		"missing route": {sandbox.Fault{Status: 404, Body: "404 page not found", Header: http.Header{"Content-Type": {"text/plain"}}},
			api.ErrMissingRoute, "does not offer"},
		"web page":    {sandbox.Fault{Status: 200, Body: "<html>Sign in</html>"}, api.ErrMalformed, "not valid JSON"},
		"no data":     {sandbox.Fault{Status: 200, Body: `{"data":null}`, Header: jsonAPI}, api.ErrMalformed, "holds no data"},
		"wrong shape": {sandbox.Fault{Status: 200, Body: `{"data":[1]}`, Header: jsonAPI}, api.ErrMalformed, "not of the expected form"},
		"hang":        {sandbox.Fault{Hang: true}, api.ErrNetwork, "no reply within"},
	} {
		t.Run(name, func(t *testing.T) {
			env := acctest.NewSandbox(t)
			env.Timing.Retry, env.Timing.RateLimited = 50*time.Millisecond, 50*time.Millisecond
			if c.fault.Hang {
				env.Timing.Request = 3 * time.Second
			}
			c.fault.Path = "/workspaces/"
			env.Sandbox.Inject(c.fault)
			_, err := env.Client().Workspaces().Refresh(t.Context(), "elsewhere", "ws-1")
			if !errors.Is(err, c.kind) || api.IsGone(err) || !strings.Contains(err.Error(), c.says) || strings.Contains(err.Error(), "api.invalid") {
				t.Errorf("got %v, want %q that says %q", err, c.kind, c.says)
			}
		})
	}
}

func TestAnOutageIsWaitedOutOnlyOnce(t *testing.T) {
	env := acctest.NewSandbox(t)
	id, client := env.API.CreateWorkspace("app"), env.Client()
	attempts := func(wantSuccess bool) int {
		t.Helper()
		env.Sandbox.ResetRequests()
		if _, err := client.Workspaces().Status(t.Context(), id); (err == nil) != wantSuccess {
			t.Fatalf("got %v", err)
		}
		return env.Count("GET", id)
	}
	remove := env.Sandbox.Inject(sandbox.Fault{Path: id, Status: 503})
	attempts(false)
	acctest.Equal(t, "the attempts of a later read", attempts(false), 1)

	remove()
	attempts(true)
	env.Sandbox.Inject(sandbox.Fault{Path: id, Status: 503, Times: 1})
	acctest.Equal(t, "the attempts once the server is back", attempts(true), 2)
}

func TestEveryWaitEndsOnInterrupt(t *testing.T) {
	for name, fault := range map[string]sandbox.Fault{
		"discovery": {Path: "terraform.json", Hang: true},
		"reply":     {Path: "/workspaces/", Hang: true},
		"back-off":  {Path: "/workspaces/", Status: 503},
		"429":       {Path: "/workspaces/", Status: 429, Header: http.Header{"X-Ratelimit-Reset": {"60"}}},
	} {
		t.Run(name, func(t *testing.T) {
			env := acctest.NewSandbox(t)
			env.Timing = api.Timing{Request: time.Hour, Retry: 9 * time.Hour, RateLimited: 9 * time.Hour, Backoff: time.Hour}
			ctx, interrupt := context.WithCancel(t.Context())
			fault.Hook = func(*http.Request) { time.AfterFunc(50*time.Millisecond, interrupt) }
			env.Sandbox.Inject(fault)
			if _, err := env.Client().Workspaces().Get(ctx, "ws-1"); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		})
	}
}

// mockServer offers discovery and one handler, and trusts nothing about the token.
func mockServer(t *testing.T, handler http.HandlerFunc) (*httptest.Server, *api.Client) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/.well-known/terraform.json" {
			fmt.Fprint(w, `{"tfe.v2":"/custom/base/"}`)
			return
		}
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	client, err := api.New(api.Config{Hostname: server.URL, Token: "hush", SkipVerify: new(true), Timing: acctest.QuickTiming})
	if err != nil {
		t.Fatal(err)
	}
	return server, client
}

func TestTokenStaysWithTheAPI(t *testing.T) {
	var tokenless atomic.Int64
	storage, _ := mockServer(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "" && r.Header.Get("Referer") == "" {
			tokenless.Add(1)
		}
		fmt.Fprint(w, `{"data":{"id":"ws-1"}}`)
	})
	server, client := mockServer(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/custom/base/workspaces/ws-away":
			http.Redirect(w, r, storage.URL, http.StatusTemporaryRedirect)
		case "/custom/base/workspaces/ws-near":
			http.Redirect(w, r, "/near", http.StatusFound)
		default:
			storage.Config.Handler.ServeHTTP(w, r)
		}
	})

	ctx := t.Context()
	_, away := client.Workspaces().Status(ctx, "ws-away")
	_, near := client.Workspaces().Status(ctx, "ws-near")
	_, log := client.Storage().Download(ctx, server.URL+"/log", nil)
	_, state := client.Storage().DownloadState(ctx, storage.URL+"/state")
	if err := errors.Join(away, near, log, state, client.Storage().Upload(ctx, storage.URL+"/upload", strings.NewReader("x"), 1)); err != nil {
		t.Fatal(err)
	}
	acctest.Equal(t, "the number of requests without the token", tokenless.Load(), 5)

	if _, err := client.Workspaces().Update(ctx, "ws-near", api.WorkspaceChange{}); !errors.Is(err, api.ErrInvalid) {
		t.Errorf("a redirected write gave %v", err)
	}
}

func TestErrorsHoldNoSecret(t *testing.T) {
	server, client := mockServer(t, func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, r.Header.Get("Authorization")+" may not store \"a\\\"b\" at "+r.URL.Path, http.StatusUnprocessableEntity)
	})
	_, write := client.Variables().Update(api.WithSecrets(t.Context(), `a"b`), api.InWorkspace("ws-1"), "var-1", api.VariableChange{})
	upload := client.Storage().Upload(t.Context(), server.URL+"/signed-hush", strings.NewReader("x"), 1)
	for _, err := range []error{write, upload} {
		if err == nil || strings.Contains(err.Error(), "hush") || !strings.Contains(err.Error(), "(sensitive)") {
			t.Errorf("got %v", err)
		}
	}
	if strings.Contains(write.Error(), `a\"b`) {
		t.Errorf("the value is in %v", write)
	}
}

func TestNamesStayOneSegment(t *testing.T) {
	var paths []string
	_, client := mockServer(t, func(w http.ResponseWriter, r *http.Request) {
		paths = append(paths, r.URL.EscapedPath())
		w.WriteHeader(http.StatusUnprocessableEntity)
	})
	for _, name := range []string{"../../admin", "..", "a?b#c", ""} {
		_, _ = client.Workspaces().ByName(t.Context(), "acme", name)
	}
	const base = "/custom/base/organizations/acme/workspaces/"
	acctest.Equal(t, "the paths", strings.ReplaceAll(strings.Join(paths, " "), base, ""), "..%2F..%2Fadmin %20.. a%3Fb%23c %20")
}

func TestOversizeReplyIsRefusedAtOnce(t *testing.T) {
	var requests atomic.Int64
	_, client := mockServer(t, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.Header().Set("Content-Length", fmt.Sprint(api.MaxReplyBytes+1))
	})
	if _, err := client.Workspaces().Status(t.Context(), "ws-1"); !errors.Is(err, api.ErrTooLarge) || requests.Load() != 1 {
		t.Errorf("got %v after %d requests", err, requests.Load())
	}
}

func TestListPagesThatNeverEnd(t *testing.T) {
	_, client := mockServer(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"data":[{"id":"apool-1"}],"meta":{"pagination":{"next-page":2}}}`)
	})
	if _, err := api.Collect(client.AgentPools().List(t.Context(), "acme")); !errors.Is(err, api.ErrMalformed) {
		t.Errorf("got %v", err)
	}
}

func TestUntrustedCertificateNamesTheSetting(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.CACertFile = ""
	if _, err := env.Client().Workspaces().Get(t.Context(), "ws-1"); err == nil || !strings.Contains(err.Error(), "ca_cert_file") {
		t.Errorf("got %v", err)
	}
}
