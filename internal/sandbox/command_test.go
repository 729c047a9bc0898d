package sandbox_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// servedCommand is the command at work, reached only through the files that it writes.
type servedCommand struct {
	*fixture
	env  map[string]string
	http *http.Client
	// stop ends the command, and returns its standard error.
	stop func() string
}

func serveWithFlags(t *testing.T, flags ...string) servedCommand {
	t.Parallel()
	dir, status := t.TempDir(), make(chan int, 1)
	ctx, cancel := context.WithCancel(t.Context())
	var stderr bytes.Buffer
	flags = append(flags, "--dir", dir, "--rate", "100000", "--cli", os.Getenv("TF_ACC_TERRAFORM_PATH"))
	go func() { status <- sandbox.Main(ctx, flags, io.Discard, &stderr) }()
	c := servedCommand{fixture: &fixture{t: t}, env: map[string]string{}, stop: sync.OnceValue(func() string {
		cancel()
		equal(t, "exit status", <-status, 0)
		return stderr.String()
	})}
	t.Cleanup(func() { c.stop() })
	c.eventually("the env file", func() bool {
		if len(status) > 0 {
			t.Fatal(c.stop())
		}
		text, _ := os.ReadFile(filepath.Join(dir, "env"))
		for _, pair := range regexp.MustCompile(`(?m)^export (\w+)='?(.*?)'?$`).FindAllStringSubmatch(string(text), -1) {
			c.env[pair[1]] = pair[2]
		}
		return len(c.env) > 0
	})
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(must(os.ReadFile(filepath.Join(dir, "ca.pem"))))
	c.http = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	c.api = must(tfe.NewClient(&tfe.Config{Address: "https://" + c.env["TFE_HOSTNAME"], Token: c.env["TFE_TOKEN"], HTTPClient: c.http}))
	return c
}

func TestRepoFlag(t *testing.T) {
	repo := newCheckout(t)
	c := serveWithFlags(t, "--repo", "acme/app="+string(repo), "--repo", "*")
	w := c.connected("app", tfe.WorkspaceCreateOptions{VCSRepo: &tfe.VCSRepoOptions{OAuthTokenID: new("ot-real")}})
	sha := repo.commit("Change", "main.tf")
	c.eventually("the push", func() bool { return c.fetched(w)[0].IngressAttributes.CommitSHA == sha })
	must(c.api.Workspaces.UpdateByID(t.Context(), w.ID, tfe.WorkspaceUpdateOptions{VCSRepo: &tfe.VCSRepoOptions{Identifier: new("a/real")}}))
}

func TestBadFlagsAreExplained(t *testing.T) {
	t.Parallel()
	repo := newCheckout(t)
	repo.commit("Add a folder", "prod/main.tf")
	path := string(repo)
	for text, flags := range map[string][]string{
		"give IDENTIFIER=PATH":        {"--repo", "acme/app"},
		"such as acme/network":        {"--repo", "=" + path},
		"is given twice":              {"--repo", "acme/app=" + path, "--repo", "acme/app=" + path},
		"the form OWNER/NAME":         {"--repo", "app=" + path},
		"is not a directory":          {"--repo", "acme/app=https://vcs.sandbox.test/acme/app"},
		"repository acme/plain: ":     {"--repo", "acme/plain=" + t.TempDir()},
		"give the repository's root":  {"--repo", "acme/app=" + filepath.Join(path, "prod")},
		"may hold only letters":       {"--organization", "two words"},
		"delays cannot be negative":   {"--force-cancel-delay", "-1s"},
		"-force-cancel-delay: parse ": {"--force-cancel-delay", "soon"},
	} {
		var stderr bytes.Buffer
		if status := sandbox.Main(t.Context(), append(flags, "--", "git", "version"), io.Discard, &stderr); status == 0 ||
			!strings.Contains(stderr.String(), text) {
			t.Errorf("%v: got status %d and %q, want a failure with %q", flags, status, stderr.String(), text)
		}
	}
}

func TestOrganizationFlag(t *testing.T) {
	c := serveWithFlags(t, "--organization", "first", "--organization", "second")
	equal(t, "exported", c.env["TFE_ORGANIZATION"], "first")
	equal(t, "organizations", len(must(c.api.Organizations.List(t.Context(), nil)).Items), 2)
	equal(t, "OAuth clients", len(must(c.api.OAuthClients.List(t.Context(), "second", nil)).Items), 1)
	equal(t, "standard error", c.stop(), "")
}

func TestLogFlagShowsNoSecret(t *testing.T) {
	c, ctx := serveWithFlags(t, "--log"), t.Context()
	must(c.api.OAuthClients.Create(ctx, org, gitLabClient()))
	must(c.api.Workspaces.List(ctx, org, &tfe.WorkspaceListOptions{Search: "in-the-query"}))
	w := c.workspace("app")
	cv := must(c.api.ConfigurationVersions.Create(ctx, w.ID, tfe.ConfigurationVersionCreateOptions{AutoQueueRuns: new(false)}))
	check(c.api.ConfigurationVersions.UploadTarGzip(ctx, cv.UploadURL, archive(nil)))
	log := c.stop()
	equal(t, "a line for each request in "+log, strings.Count(log, "\n"), 6)
	equal(t, "a line's form", strings.Contains(log, "sandbox: POST /api/v2/organizations/sandbox/oauth-clients 201\n"), true)
	for _, secret := range []string{c.env["TFE_TOKEN"], *gitLabClient().OAuthToken, "in-the-query", filepath.Base(cv.UploadURL)} {
		equal(t, "the log holds "+secret, strings.Contains(log, secret), false)
	}
}

func TestARouteThatIsNotEmulatedIsReported(t *testing.T) {
	c := serveWithFlags(t)
	_, err := c.api.Workspaces.ReadByID(t.Context(), "ws-absent")
	refused(t, err, "not found")
	resp, err := c.http.Get("https://" + c.env["TFE_HOSTNAME"] + "/api/v2/no-such-route?key=value")
	check(err)
	defer func() { check(resp.Body.Close()) }()
	const report = "GET /api/v2/no-such-route is not emulated"
	equal(t, "reply", resp.StatusCode == http.StatusNotFound && strings.Contains(string(must(io.ReadAll(resp.Body))), report), true)
	equal(t, "standard error", c.stop(), "sandbox: "+report+"\n")
}

func TestForceCancelDelayFlag(t *testing.T) {
	cliPath(t)
	c := serveWithFlags(t, "--force-cancel-delay", "3h")
	w := c.workspace("app")
	c.upload(w, archive(map[string]string{"main.tf": `resource "terraform_data" "slow" {
  provisioner "local-exec" { command = "sleep 60" }
}`}))
	r := c.reach(c.run(w, tfe.RunCreateOptions{AutoApply: new(true)}), tfe.RunApplying)
	check(c.api.Runs.Cancel(t.Context(), r.ID, tfe.RunCancelOptions{}))
	r = must(c.api.Runs.Read(t.Context(), r.ID))
	equal(t, "cool-off", r.ForceCancelAvailableAt.Sub(r.CreatedAt).Round(time.Hour), 3*time.Hour)
}

func TestMemberFlags(t *testing.T) {
	c, ctx := serveWithFlags(t, "--member", "alice", "--member", "bob=Bob@example.com", "--accept-invitations"), t.Context()
	must(c.api.OrganizationMemberships.Create(ctx, org, tfe.OrganizationMembershipCreateOptions{Email: new("carol@example.com")}))
	team := must(c.api.Teams.Create(ctx, org, tfe.TeamCreateOptions{Name: new("developers")}))
	check(c.api.TeamMembers.Add(ctx, team.ID, tfe.TeamMemberAddOptions{Usernames: []string{"alice", "bob", "carol"}}))
	equal(t, "the team's users", len(must(c.api.TeamMembers.ListUsers(ctx, team.ID))), 3)
}
