package acctest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Repository is a local Git repository whose default branch is main.
type Repository struct {
	Dir string
	t   *testing.T
}

// NewRepository makes an empty repository.
func NewRepository(t *testing.T) *Repository {
	t.Helper()
	r := &Repository{Dir: t.TempDir(), t: t}
	r.Git("init", "--initial-branch=main")
	return r
}

// OpenRepository stands for a repository that exists, such as a module that the CLI fetched.
func OpenRepository(t *testing.T, dir string) *Repository { return &Repository{Dir: dir, t: t} }

// URL is the repository's file URL.
func (r *Repository) URL() string { return "file://" + filepath.ToSlash(r.Dir) }

// Git runs a command that must succeed, without the user's own settings, and returns its output.
func (r *Repository) Git(args ...string) string {
	r.t.Helper()
	cmd := exec.Command("git", append([]string{"-C", r.Dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	output, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// Commit writes files, commits them, and returns the commit's ID.
func (r *Repository) Commit(files map[string]string) string {
	r.t.Helper()
	WriteFiles(r.t, r.Dir, files)
	r.Git("add", "--all")
	r.Git("commit", "--allow-empty", "--message=Change the code")
	return r.Git("rev-parse", "HEAD")
}

// WriteFiles writes content by path beneath dir.
func WriteFiles(t T, dir string, files map[string]string) {
	t.Helper()
	folder := CLI{Dir: dir, t: t}
	for name, content := range files {
		folder.WriteFile(name, content)
	}
}
