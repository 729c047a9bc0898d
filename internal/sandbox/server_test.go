package sandbox_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestListensOnlyOnLoopback(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		_, err := sandbox.Start(sandbox.Options{Listen: address})
		refused(t, err, "loopback")
	}
}

func TestTokenKinds(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := f.scripted("app")
	read := func(token string) error {
		_, err := f.client(token).Workspaces.ReadByID(ctx, w.ID)
		return err
	}
	equal(t, "wrong token", read("wrong"), tfe.ErrUnauthorized)
	outsider, ofRun, ofOrg := f.NewToken(sandbox.NoAccessToken), f.NewToken(sandbox.RunToken), f.NewToken(sandbox.OrganizationToken)
	must(f.client(outsider).Users.ReadCurrent(ctx))
	equal(t, "no access", read(outsider), tfe.ErrResourceNotFound)
	equal(t, "run token", read(ofRun), tfe.ErrResourceNotFound)
	must(f.api.Workspaces.UpdateByID(ctx, w.ID, tfe.WorkspaceUpdateOptions{GlobalRemoteState: new(true)}))
	equal(t, "run token once shared", read(ofRun), nil)
	equal(t, "organization token", read(ofOrg), nil)
	_, err := f.client(ofOrg).Runs.Create(ctx, tfe.RunCreateOptions{Workspace: &tfe.Workspace{ID: w.ID}})
	equal(t, "organization token's run", err, tfe.ErrResourceNotFound)
	f.RevokeToken(ofOrg)
	equal(t, "revoked", read(ofOrg), tfe.ErrUnauthorized)
}

func TestRateLimits(t *testing.T) {
	limitHit := func(f *fixture, path string) string {
		for range 100 {
			if status, _ := f.send("GET", path, ""); status == http.StatusTooManyRequests {
				requests := f.Requests()
				return requests[len(requests)-1].ResponseHeader.Get("X-RateLimit-Limit")
			}
		}
		return "none"
	}
	equal(t, "general limit", limitHit(start(t, sandbox.Options{Rate: 4}), "ping"), "4")
	f := start(t, sandbox.Options{RunListRate: 2})
	equal(t, "run list limit", limitHit(f, "organizations/sandbox/runs"), "2")
	equal(t, "requests up to the first 429, with the client's ping", f.RequestCount(), 4)
	f.expect("GET", "workspaces/"+f.workspace("app").ID+"/runs", "", 429, "Too many requests")
}

func TestFaults(t *testing.T) {
	f := start(t, sandbox.Options{})
	f.Inject(sandbox.Fault{Path: "/ping$", Skip: 1, Times: 2, Status: 503})
	for _, status := range []int{204, 503, 503, 204} {
		f.expect("GET", "ping", "", status, "")
	}

	for name, fault := range map[string]sandbox.Fault{"committed": {AfterCommit: true}, "lost": {}} {
		fault.Method, fault.Times, fault.Drop = "POST", 1, true
		f.Inject(fault)
		_, err := f.api.Workspaces.Create(t.Context(), org, tfe.WorkspaceCreateOptions{Name: &name})
		equal(t, "failed", err != nil, true)
	}
	f.expect("GET", "organizations/sandbox/workspaces/committed", "", 200, "")
	f.expect("GET", "organizations/sandbox/workspaces/lost", "", 404, "")

	var hooked atomic.Int32
	f.Inject(sandbox.Fault{Times: 1, Hook: func(*http.Request) { hooked.Store(int32(len(f.workspace("hooked").Name))) }})
	f.expect("GET", "organizations/sandbox/workspaces/hooked", "", 200, "")
	equal(t, "the hook ran", hooked.Load() > 0, true)

	ctx, cancel := context.WithCancel(t.Context())
	remove := f.Inject(sandbox.Fault{Hang: true, Hook: func(*http.Request) { time.AfterFunc(10*time.Millisecond, cancel) }})
	_, err := f.api.Organizations.Read(ctx, org)
	equal(t, "the client gave up", errors.Is(err, context.Canceled), true)
	remove()
	f.ResetRequests()
	f.expect("GET", "ping", "", 204, "")
	equal(t, "recorded", len(f.Requests()), 1)
}

func TestStateUploadAndProcessing(t *testing.T) {
	f, ctx := start(t, sandbox.Options{ProcessingDelay: time.Hour}), t.Context()
	w := f.workspace("app")
	path := "workspaces/" + w.ID
	f.expect("GET", path+"/current-state-version-outputs", "", 404, "")
	options, raw := stateOptions(2)
	_, err := f.api.StateVersions.Create(ctx, w.ID, options)
	refused(t, err, "must be locked")

	must(f.api.Workspaces.Lock(ctx, w.ID, tfe.WorkspaceLockOptions{}))
	must(f.api.StateVersions.Create(ctx, w.ID, options))
	f.expect("POST", path+"/actions/unlock", "", 503, "still pending")
	must(f.api.StateVersions.Upload(ctx, w.ID, tfe.StateVersionUploadOptions{StateVersionCreateOptions: options, RawState: raw}))
	older, _ := stateOptions(1)
	_, err = f.api.StateVersions.Create(ctx, w.ID, older)
	refused(t, err, "serial is lower")
	must(f.api.Workspaces.Unlock(ctx, w.ID))

	f.expect("GET", path+"/current-state-version-outputs", "", 503, "service unavailable")
	refused(t, f.api.Workspaces.SafeDeleteByID(ctx, w.ID), tfe.ErrWorkspaceStillProcessing.Error())
}

func TestOTFQuirk(t *testing.T) {
	f, ctx := start(t, sandbox.Options{Quirks: sandbox.Quirks{OTF: true}}), t.Context()
	w := f.scripted("app")
	equal(t, "has a project", w.Project != nil, false)
	f.expect("POST", "organizations/sandbox/workspaces", document("workspaces", `"name":"app"`), 409, "")
	f.expect("POST", "organizations/sandbox/workspaces", document("workspaces", `"name":"a.b"`), 500, "Name can only")
	f.expect("POST", "workspaces/"+w.ID+"/actions/safe-delete", "", 404, "404 page not found")
	f.expect("GET", "workspaces/ws-absent", "", 404, `"errors"`)
	f.expect("GET", "workspaces/absent", "", 500, "malformed ID")
	f.expect("GET", "organizations/sandbox/workspaces?search[wildcard-name]=x*&include=unknown", "", 200, w.ID)

	r := f.reach(f.run(w, tfe.RunCreateOptions{RefreshOnly: new(true), AutoApply: new(true)}), tfe.RunApplied)
	equal(t, "refresh-only", r.RefreshOnly, false)
	plan := must(f.api.Plans.Read(ctx, r.Plan.ID))
	equal(t, "changes without counts", plan.HasChanges && plan.ResourceAdditions == 0, true)
	f.expect("GET", "plans/"+plan.ID+"/json-output", "", 200, `"create"`)
	check(f.api.Runs.Cancel(ctx, r.ID, tfe.RunCancelOptions{}))
	f.reach(r, tfe.RunCanceled)
}

func TestCommand(t *testing.T) {
	userConfig := filepath.Join(t.TempDir(), "user.tfrc")
	check(os.WriteFile(userConfig, []byte("\xef\xbb\xbfdisable_checkpoint = true"), 0o600))
	t.Setenv("TF_CLI_CONFIG_FILE", userConfig)
	dir := filepath.Join(t.TempDir(), "it's here")
	run := func(args ...string) (int, string) {
		var out bytes.Buffer
		return sandbox.Main(t.Context(), args, &out, &out), out.String()
	}

	status, out := run("--dir", dir, "--", "sh", "-c", `unset TF_CLI_CONFIG_FILE; . "$0/env"; cat "$TF_CLI_CONFIG_FILE"; exit 7`, dir)
	equal(t, "status", status, 7)
	equal(t, "kept settings and added credentials: "+out, strings.HasPrefix(out, "disable_checkpoint") &&
		strings.Contains(out, `credentials "127.0.0.1:`), true)
	_, err := os.Stat(filepath.Join(dir, "env"))
	equal(t, "env file removed", errors.Is(err, os.ErrNotExist), true)

	for want, args := range map[int][]string{0: {"--help"}, 1: {"--listen", ":0"}, 2: {"--unknown"},
		127: {"--", filepath.Join(dir, "absent")}} {
		status, _ := run(args...)
		equal(t, strings.Join(args, " "), status, want)
	}
}
