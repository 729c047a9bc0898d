package repository

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// detachedBranch names the default branch of a checkout that is on none, as in CI. Git allows no real branch this name.
const detachedBranch = "HEAD"

// maxTreeBytes bounds the files of one commit, which are held in memory.
const maxTreeBytes = 512 << 20

var objectName = regexp.MustCompile(`^[0-9a-f]{40}([0-9a-f]{24})?$`)

// Git is a local repository, read with the user's git. Only its commits count, and not its working tree.
//
// It uses only commands that read raw objects: "git archive" would run the repository's filters, which may reach a network.
type Git struct{ gitDir, defaultBranch string }

// OpenGit opens the repository at a path. The branch that is checked out now is its default branch from here on.
func OpenGit(ctx context.Context, path string) (*Git, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a directory", path)
	}
	if _, err := exec.LookPath("git"); err != nil {
		return nil, errors.New("git is not on PATH")
	}
	out, err := runGit(ctx, path, "", "rev-parse", "--absolute-git-dir", "--show-prefix")
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read as a Git repository: %w", path, err)
	}
	gitDir, prefix, _ := strings.Cut(string(out), "\n")
	if strings.TrimSpace(prefix) != "" {
		return nil, fmt.Errorf("%s is a folder inside a Git repository: give the repository's root", path)
	}
	g := &Git{gitDir: gitDir, defaultBranch: detachedBranch}
	if head, err := g.run(ctx, "", "symbolic-ref", "--quiet", "HEAD"); err == nil {
		g.defaultBranch = strings.TrimPrefix(strings.TrimSpace(string(head)), "refs/heads/")
	}
	return g, nil
}

func (g *Git) run(ctx context.Context, input string, args ...string) ([]byte, error) {
	return runGit(ctx, g.gitDir, input, append([]string{"--git-dir=."}, args...)...)
}

func runGit(ctx context.Context, dir, input string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git",
		append([]string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false"}, args...)...)
	// Variables such as GIT_DIR, which a hook of the user's inherits, would select another repository.
	inherited := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "GIT_") && !strings.HasPrefix(pair, "GIT_CONFIG_")
	})
	// A partial clone would otherwise fetch the objects that it lacks.
	cmd.Env = slices.Concat(inherited, []string{"GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0"})
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("git: %s", cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return out, nil
}

// read runs a command whose last arguments are commits. Only full SHAs pass, so git can take none of them for an option.
func (g *Git) read(ctx context.Context, command []string, shas ...string) (string, error) {
	for _, sha := range shas {
		if !objectName.MatchString(sha) {
			return "", fmt.Errorf("the repository has no commit %q", sha)
		}
	}
	out, err := g.run(ctx, "", slices.Concat(command, shas)...)
	return string(out), err
}

// Refs implements Source.
func (g *Git) Refs(ctx context.Context) (Refs, error) {
	refs := Refs{DefaultBranch: g.defaultBranch, Branches: map[string]string{}, Tags: map[string]string{}}
	// The second name is the commit behind an annotated tag, and empty otherwise.
	out, err := g.run(ctx, "", "for-each-ref", "--format=%(objectname) %(*objectname) %(refname)", "refs/heads", "refs/tags")
	for line := range strings.Lines(string(out)) {
		own, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		peeled, ref, _ := strings.Cut(rest, " ")
		if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
			refs.Branches[branch] = own
		} else {
			refs.Tags[strings.TrimPrefix(ref, "refs/tags/")] = cmp.Or(peeled, own)
		}
	}
	if err == nil && g.defaultBranch == detachedBranch {
		out, err = g.run(ctx, "", "rev-parse", "--verify", "HEAD")
		refs.Branches[detachedBranch] = strings.TrimSpace(string(out))
	}
	return refs, err
}

// Commit implements Source.
func (g *Git) Commit(ctx context.Context, sha string) (Commit, error) {
	object, err := g.read(ctx, []string{"cat-file", "commit"}, sha)
	headers, message, _ := strings.Cut(object, "\n\n")
	_, author, _ := strings.Cut(headers, "\nauthor ")
	author, _, _ = strings.Cut(author, " <")
	return Commit{SHA: sha, Message: strings.TrimSpace(message), Author: author}, err
}

// Changed implements Source.
func (g *Git) Changed(ctx context.Context, from, to string) ([]string, error) {
	out, err := g.read(ctx, []string{"diff-tree", "-r", "-z", "--name-only", "--no-renames"}, from, to)
	return splitNul(out), err
}

// Files implements Source. It leaves out submodules, whose content lies elsewhere.
func (g *Git) Files(ctx context.Context, sha string) ([]File, error) {
	tree, err := g.read(ctx, []string{"ls-tree", "-r", "-z", "--long", "--full-tree"}, sha)
	if err != nil {
		return nil, err
	}
	var files []File
	var sizes []int
	var wanted strings.Builder
	total := 0
	for _, entry := range splitNul(tree) {
		about, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(about) // mode, type, object, size
		if len(fields) != 4 || fields[1] != "blob" {
			continue
		}
		size, err := strconv.Atoi(fields[3])
		if err != nil {
			return nil, fmt.Errorf("the repository lacks the content of %q", name)
		}
		if total += size; total > maxTreeBytes {
			return nil, errors.New("the repository is too large")
		}
		files, sizes = append(files, File{Path: name, Executable: fields[0] == "100755", Link: fields[0] == "120000"}), append(sizes, size)
		wanted.WriteString(fields[2] + "\n")
	}
	blobs, err := g.run(ctx, wanted.String(), "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	for i, size := range sizes {
		// Each object comes as a line that describes it, its content, and a newline.
		_, rest, _ := bytes.Cut(blobs, []byte("\n"))
		if len(rest) <= size {
			return nil, fmt.Errorf("the repository lacks the content of %q", files[i].Path)
		}
		files[i].Content, blobs = rest[:size], rest[size+1:]
	}
	return files, nil
}

func splitNul(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == 0 })
}
