package git_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func revision(name, source, more string) string {
	return fmt.Sprintf("data \"hcptf_git_revision\" %q {\n  source = %q\n  %s\n}\n", name, source, more)
}

func TestResolvesBranchesAndTags(t *testing.T) {
	env := acctest.NewSandbox(t)
	repo := acctest.NewRepository(t)
	first := repo.Commit(nil)
	repo.Git("tag", "light")
	repo.Git("tag", "--annotate", "--message=Release", "v1")
	repo.Git("branch", "both")
	// git matches patterns by their tail, so this one is listed along with main.
	repo.Git("branch", "old/refs/heads/main")
	repo.Git("branch", "féature/x")
	second := repo.Commit(nil)
	repo.Git("tag", "both")

	want := map[string]string{
		"": second, "HEAD": second, "main": second, "light": first, "v1": first, "refs/tags/v1": first, "féature/x": first,
		"refs/heads/both": first, "refs/tags/both": second, strings.ToUpper(first): first,
		"both": second, first[:8]: first,
	}
	cli := env.CLI()
	cli.Write(revision("each", repo.URL(), "ref = each.key\nfor_each = "+acctest.JSON(want)) +
		revision("in_source", "git::"+repo.URL()+"//net?ref=v1&depth=1", "") +
		revision("overridden", repo.Dir+"?ref=v1", `ref = "main"`)).TryApply().OK().
		Says(`taken for "refs/tags/both", as in a module block, but "refs/heads/both"`)
	for ref, commit := range want {
		acctest.Equal(t, "the commit of "+ref, cli.Attribute(fmt.Sprintf("data.hcptf_git_revision.each[%q]", ref), "commit"), commit)
	}
	acctest.Equal(t, "pinned_source", cli.Attribute("data.hcptf_git_revision.in_source", "pinned_source"),
		"git::"+repo.URL()+"//net?ref="+first)
	acctest.Equal(t, "the overridden commit", cli.Attribute("data.hcptf_git_revision.overridden", "commit"), second)

	cli.Write(revision("name", repo.URL(), `ref = "mian"`)+revision("step", repo.URL(), `ref = "main~9"`)+
		revision("empty", acctest.NewRepository(t).URL(), "")+revision("absent", repo.URL()+"/absent", "")).Plan().
		Fails("no branch or tag of that name", "names no single commit", "is empty or has no default branch",
			"does not appear to be a git repository")
	cli.Write(revision("option", repo.URL(), `ref = "--all"`)+revision("helper", "ext::true", "")).Plan().
		Fails("Invalid ref", "Invalid source")
}

func TestUsesCredentialsButNeverAsksOrShowsThem(t *testing.T) {
	env := acctest.NewSandbox(t)
	repo := acctest.NewRepository(t)
	commit := repo.Commit(nil)
	repo.Git("update-server-info")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch _, password, _ := r.BasicAuth(); {
		case strings.HasPrefix(r.URL.Path, "/silent"):
			<-r.Context().Done()
		case password == "right-s3cret":
			http.FileServer(http.Dir(repo.Dir)).ServeHTTP(w, r)
		default:
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	t.Cleanup(server.Close)
	as := func(user string) string { return strings.Replace(server.URL, "://", "://"+user+"@", 1) + "/.git" }

	cli := env.ProcessCLI()
	asked := filepath.Join(cli.Dir, "asked")
	if err := os.WriteFile(asked+".sh", []byte("#!/bin/sh\ntouch '"+asked+"'\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	cli.WriteFile("gitconfig", fmt.Sprintf("[credential %q]\nhelper = \"!f() { echo password=right-s3cret; }; f\"\n",
		strings.TrimSuffix(as("helped"), "/.git")))
	cli.Environment = append(cli.Environment, "GIT_ASKPASS="+asked+".sh", "GIT_CONFIG_GLOBAL="+filepath.Join(cli.Dir, "gitconfig"),
		"no_proxy=127.0.0.1", "TF_LOG_PROVIDER=trace")

	cli.Write(revision("in_url", as("me:right-s3cret"), "") + revision("by_helper", as("helped"), "")).TryApply().OK()
	for _, name := range []string{"in_url", "by_helper"} {
		acctest.Equal(t, name, cli.Attribute("data.hcptf_git_revision."+name, "pinned_source"), "git::"+server.URL+"/.git?ref="+commit)
	}

	failed := cli.Write(revision("password", as("me:wrong-s3cret"), "")+revision("token", as("token-s3cret"), "")+
		revision("none", server.URL+"/.git", "")+
		revision("silent", server.URL+"/silent", `timeouts = { read = "300ms" }`)).Plan().
		Fails("Authentication failed", "terminal prompts disabled", "no answer in time")
	invalid := cli.Write(revision("slash", as("me:bad/s3cret"), "")).Plan().Fails("Percent-encode")
	acctest.Equal(t, "a secret in the output", strings.Contains(failed.Raw+invalid.Raw, "s3cret"), false)
	if _, err := os.Stat(asked); err == nil {
		t.Error("the askpass program ran")
	}
}
