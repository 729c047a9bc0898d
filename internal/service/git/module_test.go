package git_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// fakeSSH serves absolute paths from $SERVER and others from its home. The host "keyed" wants a key.
const fakeSSH = `#!/bin/sh
case "$*" in *keyed*) [ "$1" = -i ] && [ "$(cat "$2")" = "the key?>>" ] || exit 255 ;; esac
for last; do :; done
eval "set -- $last"
case "$2" in /*) exec git upload-pack "$SERVER$2" ;; *) exec git upload-pack "$SERVER/home/$2" ;; esac
`

// fakeHelper is a git-remote program that serves one repository.
const fakeHelper = `#!/bin/sh
read -r _; printf 'connect\n\n'; read -r _; echo
exec git upload-pack "$SERVER/org/repo.git"
`

// offlineCLI returns a CLI whose git reaches repo under many addresses, and can reach nothing else.
func offlineCLI(t *testing.T, env *acctest.Env, repo *acctest.Repository) *acctest.CLI {
	server := t.TempDir()
	acctest.WriteFiles(t, server, map[string]string{"bin/ssh": fakeSSH, "bin/git-remote-corp": fakeHelper, "gitconfig": fmt.Sprintf(`
		[url "file://%[1]s/"]
		insteadOf = https://github.com/
		insteadOf = https://git.example/
		insteadOf = ssh://git@url-rule.example/x/
		insteadOf = git@scp-rule.example:x/
		[url "file://%[1]s/org/repo.git"]
		insteadOf = https://whole.example
		`, server)})
	for _, program := range []string{"ssh", "git-remote-corp"} {
		acctest.Must(t, os.Chmod(filepath.Join(server, "bin", program), 0o700))
	}
	for _, name := range []string{"org/repo.git", "v3/My%20Project/repo", "v3/Our Project/repo", "@team/it's é$(x)", "home/mine.git"} {
		acctest.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(server, name)), 0o755))
		acctest.Must(t, os.Symlink(repo.Dir, filepath.Join(server, name)))
	}
	cli := env.ProcessCLI()
	cli.Environment = append(cli.Environment, "SERVER="+server, "HOME="+server, "PATH="+server+"/bin:"+os.Getenv("PATH"),
		"GIT_SSH_COMMAND="+server+"/bin/ssh", "GIT_SSH_VARIANT=ssh", "GIT_ALLOW_PROTOCOL=file:ssh:git+ssh:corp",
		"GIT_CONFIG_GLOBAL="+server+"/gitconfig", "GIT_CONFIG_NOSYSTEM=1")
	return cli.Write("")
}

// install has the CLI fetch each source as a module, and returns the commit of those that it takes.
func install(t *testing.T, cli *acctest.CLI, sources []string) map[string]string {
	var blocks strings.Builder
	for i, source := range sources {
		fmt.Fprintf(&blocks, "module \"m%d\" { source = %q }\n", i, source)
	}
	modules := filepath.Join(cli.Dir, ".terraform", "modules")
	acctest.Must(t, os.RemoveAll(modules))
	output := cli.Write(blocks.String()).Run("get", "-no-color").Output
	commits := map[string]string{}
	for i, source := range sources {
		if name := fmt.Sprint("m", i); !strings.Contains(output, fmt.Sprintf("module %q", name)) {
			commits[source] = acctest.OpenRepository(t, filepath.Join(modules, name)).Git("rev-parse", "HEAD")
		}
	}
	return commits
}

// expectAgreement resolves each source that a module block takes, and returns the commits by pinned source.
func expectAgreement(t *testing.T, cli *acctest.CLI, sources []string, mayBeRefused int) map[string]string {
	installed := install(t, cli, sources)
	refused := slices.DeleteFunc(slices.Clone(sources), func(source string) bool { return installed[source] != "" })
	if len(refused) > mayBeRefused {
		t.Fatalf("the CLI refused too many for a comparison: %q", refused)
	}
	t.Logf("the CLI refused %q", refused)
	cli.Write(fmt.Sprintf("data \"hcptf_git_revision\" \"each\" {\n  for_each = toset(%s)\n  source = each.key\n}\n",
		acctest.JSON(slices.Collect(maps.Keys(installed))))).TryApply().OK()
	pinned := map[string]string{}
	for _, found := range cli.State() {
		acctest.Equal(t, "the commit of "+found.Text("source"), found.Text("commit"), installed[found.Text("source")])
		pinned[found.Text("pinned_source")] = found.Text("commit")
	}
	acctest.Equal(t, "the number of lookups", len(cli.State()), len(installed))
	return pinned
}

func TestSourcesMeanWhatTheyDoInAModuleBlock(t *testing.T) {
	env, repo := acctest.NewSandbox(t), acctest.NewRepository(t)
	repo.Commit(map[string]string{"main.tf": "", "net@1/main.tf": ""})
	repo.Git("tag", "v1")
	repo.Commit(nil)
	cli := offlineCLI(t, env, repo)
	key := strings.NewReplacer("+", "%2B", "=", "%3D").Replace(base64.StdEncoding.EncodeToString([]byte("the key?>>")))

	pinned := expectAgreement(t, cli, []string{
		"github.com/org/repo//net@1?ref=v1", "git::github.com/org/repo.git", "git::https://git.example/org/repo.git?ref=v1&ref=main&depth=x",
		"git::https://git.example/@team/it's%20é$(x)", "git::https://whole.example", "git::" + repo.Dir, "git::file://localhost" + repo.Dir,
		"git@git.example:org/repo.git//net@1?ref=v1", "git::git@git.example:v3/My%20Project/repo", "git@git.example:v3/Our Project/repo",
		"git@git.example:/@team/it's é$(x)", "git@url-rule.example:x/org/repo.git", "git::alias:mine.git?ref=v1",
		"git::ssh://me@git.example:2222/v3/Our%20Project/repo", "git::git+ssh://git.example/org/repo.git",
		"git::ssh://git@keyed/org/repo.git?sshkey=" + key, "git::corp://profile@repo", "git::corp::eu-west-1://repo?ref=v1",
	}, 2)

	// A pinned source holds no key, by design.
	maps.DeleteFunc(pinned, func(source, _ string) bool { return strings.Contains(source, "keyed") })
	if installed := install(t, cli, slices.Collect(maps.Keys(pinned))); !maps.Equal(installed, pinned) {
		t.Errorf("the pinned sources give %v, want %v", installed, pinned)
	}

	// These two work for git, though not in a module block.
	cli.Write(revision("home", "git@git.example:mine.git", "") + revision("rule", "git@scp-rule.example:x/org/repo.git", "")).TryApply().OK()
	for _, name := range []string{"home", "rule"} {
		acctest.Equal(t, name, cli.Attribute("data.hcptf_git_revision."+name, "commit"), repo.Git("rev-parse", "HEAD"))
	}
}

func TestRefsMeanWhatTheyDoInAModuleBlock(t *testing.T) {
	env, repo := acctest.NewSandbox(t), acctest.NewRepository(t)
	first := repo.Commit(map[string]string{"main.tf": ""})
	repo.Git("tag", "--annotate", "--message=Release", "0.16.0")
	repo.Git("tag", "both")
	repo.Commit(nil)
	described := repo.Git("describe")
	repo.Git("tag", "net@1.0+x")
	repo.Git("branch", "both")
	repo.Git("branch", "cafe")
	repo.Git("switch", "--create", "feature/x")
	aside := repo.Commit(map[string]string{"aside.txt": ""})
	repo.Git("switch", "main")
	repo.Commit(nil)

	var sources []string
	for _, ref := range []string{
		"", "HEAD", "@", "main", "heads/main", "origin", "origin/HEAD", "feature/x", "origin/feature/x", "remotes/origin/both",
		"refs/remotes/origin/cafe", "cafe", "0.16.0", "tags/0.16.0", "refs/tags/0.16.0", "net@1.0%2Bx", "both", "both&depth=1",
		first, aside[:7], strings.ToUpper(first[:12]), described, "main~2", "main^", "origin/feature/x~1^", "0.16.0^{}", aside[:9] + "^1",
	} {
		sources = append(sources, "git::"+repo.URL()+"?ref="+ref)
	}
	expectAgreement(t, offlineCLI(t, env, repo), sources, 2)
}
