package git

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	pathExpectation = `be a file or folder inside the repository, with forward slashes, such as "modules/network"`
	// fetchedTip is where the scratch repository keeps the one ref that it fetched.
	fetchedTip     = "refs/fetched/tip"
	repositoryName = "history.git"
	// wholeHistory is the depth that git takes for no limit.
	wholeHistory = math.MaxInt32
)

var errUntouched = errors.New("no commit touched any of the paths")

// deepenings fetch a little history first, since the last change to a folder is seldom far back.
var deepenings = []int{64, 1024, wholeHistory}

func cleanPath(given string) string { return path.Clean(strings.TrimLeft(given, "/")) }

func isPath(given string) bool {
	outside := strings.HasPrefix(cleanPath(given)+"/", "../")
	return strings.TrimSpace(given) != "" && isPlainText(given) && !strings.Contains(given, `\`) && !outside
}

// searchHistory completes a lookup that the list of refs cannot answer. sampleID is any object ID of the repository.
func (s *session) searchHistory(ctx context.Context, found revision, ref string, paths []string, sampleID string) (revision, error) {
	const sha256Digits = 64
	format := "sha1"
	if len(sampleID) == sha256Digits {
		format = "sha256"
	}
	s.env = append(s.env, "GIT_DEFAULT_HASH="+format, "GIT_NO_LAZY_FETCH=1")
	if err := s.newRepository(ctx); err != nil {
		return revision{}, err
	}
	wanted, refspecs, depths := ref, []string{"+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"}, []int{wholeHistory}
	if _, steps := splitRef(ref); found.name != "" {
		wanted, refspecs = fetchedTip+steps, []string{"+" + found.name + ":" + fetchedTip}
		if steps == "" {
			depths = deepenings
		}
	}

	var tip string
	for _, depth := range depths {
		err := s.fetch(ctx, depth, refspecs)
		if err != nil {
			return revision{}, err
		}
		if tip, err = s.commitOf(ctx, wanted); err != nil || len(paths) == 0 {
			found.commit = tip
			return found, err
		}
		if found.commit, err = s.git(ctx, withPaths(paths, "rev-list", "--max-count=1", tip)...); err != nil {
			return revision{}, err
		}
		// Where the fetched history is cut off, a commit seems to add every file.
		if cut := s.cutOffCommits(); len(cut) == 0 || found.commit != "" && !slices.Contains(cut, found.commit) {
			break
		}
	}
	if found.commit == "" {
		return revision{}, errUntouched
	}
	present, err := s.git(ctx, withPaths(paths, "ls-tree", "-t", "-z", "--name-only", tip)...)
	found.absentPaths = slices.DeleteFunc(slices.Clone(paths), func(given string) bool {
		return cleanPath(given) == "." || slices.Contains(strings.Split(present, "\x00"), cleanPath(given))
	})
	return found, err
}

// withPaths completes a command so that each path is plain text: no option, wildcard or pathspec magic.
func withPaths(paths []string, command ...string) []string {
	args := slices.Concat([]string{"--literal-pathspecs"}, command, []string{"--"})
	for _, given := range paths {
		args = append(args, cleanPath(given))
	}
	return args
}

// newRepository gives the session's later commands an empty repository.
func (s *session) newRepository(ctx context.Context) error {
	dir, err := s.scratchPath(repositoryName)
	if err == nil {
		err = os.RemoveAll(dir)
	}
	if err != nil {
		return fmt.Errorf("making a temporary folder for the history: %w", err)
	}
	s.env = append(s.env, "GIT_DIR="+dir)
	_, err = s.git(ctx, "init", "--quiet", "--bare", "--template=")
	return err
}

// fetch asks for commits and folder listings alone. A server that cannot filter sends the files too.
func (s *session) fetch(ctx context.Context, depth int, refspecs []string) error {
	// The remote is in no file, so its credentials stay off the disk.
	command := []string{
		"-c", "remote.scratch.url=" + s.remote, "-c", "core.hooksPath=" + os.DevNull, "-c", "gc.auto=0", "-c", "maintenance.auto=false",
		"fetch", "--quiet", "--no-tags", "--no-recurse-submodules",
	}
	from := append([]string{"--", "scratch"}, refspecs...)
	_, err := s.git(ctx, slices.Concat(command, []string{"--filter=blob:none", fmt.Sprint("--depth=", depth)}, from)...)
	if !isRefusal(err) {
		return err
	}
	// A plain web server can only give everything. It refuses a depth, but with a filter alone git would never finish.
	if err = s.newRepository(ctx); err == nil {
		_, err = s.git(ctx, slices.Concat(command, from)...)
	}
	return err
}

func (s *session) commitOf(ctx context.Context, ref string) (string, error) {
	commit, err := s.git(ctx, "rev-parse", "--verify", "--quiet", ref+"^{commit}")
	if isRefusal(err) {
		return "", errors.New("it names no single commit in the repository's branches and tags. Check it, or give more of the ID")
	}
	return commit, err
}

// cutOffCommits lists the commits whose parents were not fetched.
func (s *session) cutOffCommits() []string {
	listed, _ := os.ReadFile(filepath.Join(s.scratch, repositoryName, "shallow")) // A whole history has no such file.
	return strings.Fields(string(listed))
}
