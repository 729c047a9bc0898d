package sandbox_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// checkout is the path of a Git repository whose default branch is trunk.
type checkout string

func newCheckout(t *testing.T) checkout {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not on PATH")
	}
	c := checkout(t.TempDir())
	c.git("init", "--initial-branch=trunk")
	c.commit("Start", "main.tf")
	return c
}

func (c checkout) git(args ...string) string {
	cmd := exec.Command("git", append([]string{"-c", "user.name=Ada Byron", "-c", "user.email=ada@sandbox.test"}, args...)...)
	cmd.Dir, cmd.Env = string(c), []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	return strings.TrimSpace(string(must(cmd.Output())))
}

// commit writes the message into the files, and returns the SHA.
func (c checkout) commit(message string, files ...string) string {
	for _, name := range files {
		path := filepath.Join(string(c), name)
		check(os.MkdirAll(filepath.Dir(path), 0o700))
		check(os.WriteFile(path, []byte("# "+message), 0o600))
	}
	c.git("add", ".")
	c.git("commit", "--allow-empty", "--message", message)
	return c.git("rev-parse", "HEAD")
}

func startWithCheckout(t *testing.T) (*fixture, checkout) {
	t.Parallel()
	c := newCheckout(t)
	f := start(t, sandbox.Options{Repositories: map[string]string{"acme/app": string(c)}})
	f.ScriptAllRuns(sandbox.RunScript{})
	return f, c
}

// expectFetched compares the messages of the commits that a workspace has fetched, oldest first.
func (f *fixture) expectFetched(w *tfe.Workspace, want string) {
	f.t.Helper()
	messages := lists.Map(f.fetched(w), func(cv *tfe.ConfigurationVersion) string { return cv.IngressAttributes.CommitMessage })
	equal(f.t, "the commits of "+w.Name, strings.Join(lists.Reversed(messages), " "), want)
}

func TestACommitIsAPush(t *testing.T) {
	f, c := startWithCheckout(t)
	w := f.connected("app", tfe.WorkspaceCreateOptions{QueueAllRuns: new(true)})
	sha := c.commit("Grow", "modules/a b/é.tf")
	check(os.WriteFile(filepath.Join(string(c), "uncommitted.tf"), nil, 0o600))
	f.eventually("the push to be noticed", func() bool { return len(f.runsOf(w)) == 2 })

	r, cv := f.runsOf(w)[0], f.fetched(w)[0]
	equal(t, "run", [3]string{r.Message, string(r.Source), r.ConfigurationVersion.ID}, [3]string{"Grow", "tfe-configuration-version", cv.ID})
	from := cv.IngressAttributes
	equal(t, "commit", [3]string{from.CommitSHA, from.Branch, from.SenderUsername}, [3]string{sha, "trunk", "Ada Byron"})
	equal(t, "on the default branch", from.OnDefaultBranch, true)
	equal(t, "source", cv.Source, tfe.ConfigurationSourceGithub)
	f.expect("GET", "configuration-versions/"+cv.ID, "", 200, `"fetching-at"`)
	files := must(engine.ReadArchive(must(f.api.ConfigurationVersions.Download(t.Context(), cv.ID))))
	equal(t, "files", len(files) == 2 && files["modules/a b/é.tf"] == "# Grow" && files["main.tf"] == "# Start", true)
	f.expect("POST", "configuration-versions/"+f.fetched(w)[1].ID+"/actions/archive", "", 409, "created through VCS")
}

func TestPushesFollowFileTriggers(t *testing.T) {
	f, c := startWithCheckout(t)
	cases := []struct {
		name    string
		options tfe.WorkspaceCreateOptions
		want    string
	}{
		{"root", tfe.WorkspaceCreateOptions{}, "Start prod sibling module hidden"},
		{"off", tfe.WorkspaceCreateOptions{WorkingDirectory: new("prod"), FileTriggersEnabled: new(false)}, "Start prod sibling module hidden"},
		{"directory", tfe.WorkspaceCreateOptions{WorkingDirectory: new("./prod/")}, "Start prod"},
		{"prefixes", tfe.WorkspaceCreateOptions{WorkingDirectory: new("prod"), TriggerPrefixes: []string{"/modules"}}, "Start prod module"},
		{"patterns", tfe.WorkspaceCreateOptions{WorkingDirectory: new("prod"), TriggerPatterns: []string{"/**/net/*"}}, "Start module hidden"},
		{"relative", tfe.WorkspaceCreateOptions{TriggerPatterns: []string{"prod*/*.??", "*.tf"}}, "Start prod sibling"},
	}
	var workspaces []*tfe.Workspace
	for _, tc := range cases {
		workspaces = append(workspaces, f.connected(tc.name, tc.options))
	}
	for _, push := range [][2]string{
		{"prod", "prod/main.tf"}, {"sibling", "production/main.tf"}, {"module", "modules/aws/net/main.tf"}, {"hidden", "net/.version"},
	} {
		c.commit(push[0], push[1])
		f.NoticePushes()
	}
	for i, tc := range cases {
		f.expectFetched(workspaces[i], tc.want)
	}
}

func TestPushesFollowBranchesAndTags(t *testing.T) {
	f, c := startWithCheckout(t)
	on := func(name string, repo tfe.VCSRepoOptions) *tfe.Workspace {
		return f.connected(name, tfe.WorkspaceCreateOptions{VCSRepo: &repo, FileTriggersEnabled: new(false), QueueAllRuns: new(true)})
	}
	trunk, next := on("trunk", tfe.VCSRepoOptions{}), on("next", tfe.VCSRepoOptions{Branch: new("next")})
	released, option := on("released", tfe.VCSRepoOptions{TagsRegex: new(`^v\d+$`)}), on("option", tfe.VCSRepoOptions{Branch: new("--all")})
	for _, w := range []*tfe.Workspace{next, option} {
		cv := f.fetched(w)[0]
		equal(t, cv.ErrorMessage, cv.Status == tfe.ConfigurationErrored && strings.Contains(cv.ErrorMessage, "has no branch"), true)
		equal(t, "runs without a branch", len(f.runsOf(w)), 0)
	}

	c.commit("fix", "main.tf")
	c.git("tag", "nightly")
	// The sandbox may look at any moment, so the branch begins at its own commit.
	c.git("switch", "--detach")
	sha := c.commit("feature", "main.tf")
	c.git("switch", "--create", "next")
	c.git("tag", "--annotate", "--message", "Release", "v1")
	f.NoticePushes()
	c.git("tag", "v2") // Its commit has had a run.
	f.NoticePushes()

	f.expectFetched(trunk, "Start fix")
	f.expectFetched(next, " feature")
	f.expectFetched(released, "Start feature")
	from := f.fetched(released)[0].IngressAttributes
	equal(t, "the tag's commit", [3]string{from.Tag, from.CommitSHA, from.Branch}, [3]string{"v1", sha, ""})
}

func TestPushesQueueRunsOnlyAfterTheFirst(t *testing.T) {
	f := start(t, sandbox.Options{})
	f.ScriptAllRuns(sandbox.RunScript{})
	push := func(content string) { f.AddRepository("acme/app", map[string]string{"main.tf": content}) }
	push("# 1")
	w := f.connected("app", tfe.WorkspaceCreateOptions{})
	push("# 2")
	equal(t, "versions and runs", [2]int{len(f.fetched(w)), len(f.runsOf(w))}, [2]int{2, 0})
	f.run(w, tfe.RunCreateOptions{})
	push("# 3")
	push("# 4")
	push("# 4")
	versions := lists.Map(f.fetched(w)[:3], func(cv *tfe.ConfigurationVersion) string { return cv.ID })
	ran := lists.Map(f.runsOf(w), func(r *tfe.Run) string { return r.ConfigurationVersion.ID })
	equal(t, "a run for each push, in order", slices.Equal(ran, versions), true)
}

func TestFetchingReadsOnlyWhatIsCommitted(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	check(os.WriteFile(filepath.Join(string(c), ".gitattributes"), []byte("*.tf filter=rewrite export-ignore"), 0o600))
	c.commit("Filter")
	c.git("config", "filter.rewrite.smudge", "echo rewritten")
	c.git("switch", "--detach")
	f := start(t, sandbox.Options{})
	check(f.AddGitRepository("acme/app", string(c)))
	refused(t, f.AddGitRepository("acme/app", string(c)), "in use")
	cv := f.fetched(f.connected("app", tfe.WorkspaceCreateOptions{}))[0]
	equal(t, "main.tf", must(engine.ReadArchive(must(f.api.ConfigurationVersions.Download(t.Context(), cv.ID))))["main.tf"], "# Start")
}
