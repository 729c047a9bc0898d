package git_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestPathsGiveTheLastCommitThatTouchedThem(t *testing.T) {
	env, repo := acctest.NewSandbox(t), acctest.NewRepository(t)
	odd := repo.Commit(map[string]string{"net/main.tf": "", "app/main.tf": "", "gone": "", "--all": "", ":(top)*": "", "$(x) é": ""})
	repo.Git("tag", "--annotate", "--message=Release", "v1")
	repo.Git("switch", "--create", "feature")
	net := repo.Commit(map[string]string{"net/main.tf": "# 2"})
	repo.Git("switch", "main")
	repo.Git("rm", "gone")
	app := repo.Commit(map[string]string{"app/main.tf": "# 2"})
	repo.Git("merge", "--no-edit", "feature")
	merge := repo.Git("rev-parse", "HEAD")
	tip := repo.Commit(map[string]string{"network.md": ""})

	lookups := []struct{ arguments, want string }{
		{`paths = ["net"]`, net}, {`paths = ["./net/", "/net/main.tf"]`, net}, {`paths = ["app/main.tf", "typo"]`, app},
		{`paths = ["net", "app"]`, merge}, {`paths = ["gone"]`, app}, {`paths = ["."]`, tip}, {`paths = []`, tip},
		{`paths = ["--all", ":(top)*", "$(x) é"]`, odd}, {"paths = [\"net\"]\nref = \"v1\"", odd},
		{fmt.Sprintf("paths = [\"net\"]\nref = %q", tip), net}, {"paths = [\"net\"]\nref = \"main~2\"", odd},
		{"paths = [terraform_data.later.output]", net},
	}
	config := `resource "terraform_data" "later" { input = "net" }` + "\n"
	for i, lookup := range lookups {
		config += revision(fmt.Sprint("n", i), repo.URL()+"//net", lookup.arguments)
	}
	cli := env.CLI()
	applied := cli.Write(config).TryApply().OK().Says(`nothing at \["typo"\]`, `nothing at \["gone"\]`)
	acctest.Equal(t, "warnings", strings.Count(applied.Output, "There is nothing at"), 2)
	for i, lookup := range lookups {
		address := fmt.Sprint("data.hcptf_git_revision.n", i)
		acctest.Equal(t, lookup.arguments, cli.Attribute(address, "commit"), lookup.want)
		acctest.Equal(t, lookup.arguments, cli.Attribute(address, "pinned_source"), "git::"+repo.URL()+"//net?ref="+lookup.want)
	}

	cli.Write(revision("wildcard", repo.URL(), `paths = ["net/*"]`)).Plan().Fails(`paths = .* No commit touched any`, "no wildcards")
	cli.Write(revision("bad", repo.URL(), `paths = ["", "a/../..", "a\\b", null]`)).Plan().
		Fails(`Invalid paths\[0\]`, `Invalid paths\[1\]`, `Invalid paths\[2\]`, "[Nn]ull")
}

func TestPathsWorkWithLongerIDs(t *testing.T) {
	env, repo := acctest.NewSandbox(t), acctest.OpenRepository(t, t.TempDir())
	repo.Git("init", "--object-format=sha256")
	want := repo.Commit(map[string]string{"net/main.tf": ""})
	repo.Commit(nil)
	cli := env.CLI()
	cli.Write(revision("net", repo.URL(), `paths = ["net"]`)).TryApply().OK()
	acctest.Equal(t, "the commit", cli.Attribute("data.hcptf_git_revision.net", "commit"), want)
}

func TestOtherCommitsStartNoRun(t *testing.T) {
	env, repo := acctest.NewSandbox(t), acctest.NewRepository(t)
	repo.Commit(map[string]string{"net/main.tf": ""})
	workspace := env.API.CreateWorkspace("net")
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
	cli := env.CLI()
	cli.Write(revision("net", repo.URL()+"//net", `paths = ["net"]`) + fmt.Sprintf(`
		resource "hcptf_module" "net" {
			workspace_id = %q
			source       = data.hcptf_git_revision.net.pinned_source
		}`, workspace))
	for runs, file := range []string{"README.md", "net/more.tf"} {
		repo.Commit(map[string]string{file: ""})
		cli.TryApply().OK()
		repo.Commit(map[string]string{"app/" + file: ""})
		cli.ExpectEmptyPlan()
		acctest.Equal(t, "runs", len(env.API.Runs(workspace)), runs+1)
	}
}

type countingWriter struct {
	http.ResponseWriter
	sent *atomic.Int64
}

func (w countingWriter) Write(content []byte) (int, error) {
	w.sent.Add(int64(len(content)))
	return w.ResponseWriter.Write(content)
}

func TestPathsFetchNoContentUnlessTheServerInsists(t *testing.T) {
	env, repo := acctest.NewSandbox(t), acctest.NewRepository(t)
	var noise strings.Builder
	for noise.Len() < 1<<20 {
		noise.WriteString(rand.Text())
	}
	want := repo.Commit(map[string]string{"net/main.tf": noise.String()})
	// More than the first fetch takes, so that it has to go deeper.
	for range 70 {
		repo.Git("commit", "--allow-empty", "--message=Change nothing")
	}
	repo.Git("update-server-info")
	program, err := exec.LookPath("git")
	acctest.Must(t, err)
	backend := func(filters bool) http.Handler {
		return &cgi.Handler{Path: program, Args: []string{"-c", fmt.Sprint("uploadpack.allowFilter=", filters), "http-backend"},
			Env: []string{"GIT_PROJECT_ROOT=" + repo.Dir, "GIT_HTTP_EXPORT_ALL=1"}}
	}

	cli, temporary := env.ProcessCLI(), t.TempDir()
	cli.Environment = append(cli.Environment, "no_proxy=127.0.0.1", "HOME="+t.TempDir(), "GIT_CONFIG_NOSYSTEM=1", "TMPDIR="+temporary,
		// As in a Git hook of another repository.
		"GIT_OBJECT_DIRECTORY="+temporary, "GIT_WORK_TREE="+temporary)
	for name, handler := range map[string]http.Handler{
		"filtering": backend(true), "unfiltered": backend(false), "plain": http.FileServer(http.Dir(repo.Dir)),
	} {
		var sent atomic.Int64
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			handler.ServeHTTP(countingWriter{w, &sent}, r)
		}))
		t.Cleanup(server.Close)
		cli.Write(revision("net", server.URL+"/.git", `paths = ["net/main.tf"]`) +
			revision("short", server.URL+"/.git?ref="+want[:10], "")).TryApply().OK()
		for address, found := range cli.State() {
			acctest.Equal(t, address+" from a "+name+" server", found.Text("commit"), want)
		}
		acctest.Equal(t, "content from a "+name+" server", sent.Load() > int64(noise.Len()/4), name != "filtering")
		t.Logf("the %s server sent %d bytes", name, sent.Load())
	}
	left, err := os.ReadDir(temporary)
	acctest.Must(t, err)
	acctest.Equal(t, "temporary files", fmt.Sprint(left), "[]")
}
