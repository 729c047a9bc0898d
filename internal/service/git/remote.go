package git

import (
	"cmp"
	"context"
	"errors"
	"strings"
)

// revision is the answer to a lookup.
type revision struct {
	commit string
	// name is the full name that the ref was taken for, if any, and passedOver another that it could mean.
	name, passedOver string
	absentPaths      []string
}

// resolve finds the commit that ref names, or with paths the last one up to there that touched them.
// Blank names the default branch. Only a short ID, steps or paths make it fetch anything.
func resolve(ctx context.Context, from source, ref string, paths []string) (revision, error) {
	if commitID.MatchString(ref) && len(paths) == 0 {
		return revision{commit: strings.ToLower(ref)}, nil
	}
	s, err := newSession(from)
	if err != nil {
		return revision{}, err
	}
	defer s.close()

	name, steps := splitRef(ref)
	names := fullNames(name, from.shallow)
	listed, err := s.list(ctx, names)
	if err != nil {
		return revision{}, err
	}
	found := firstListed(names, listed)
	switch {
	case found.commit != "" && steps == "" && len(paths) == 0:
		return found, nil
	case found.commit != "" || shortID.MatchString(name):
		return s.searchHistory(ctx, found, ref, paths, cmp.Or(found.commit, listed["HEAD"], ref))
	case names[0] == "HEAD":
		return revision{}, errors.New("the repository is empty or has no default branch. Push a commit, or set ref")
	default:
		return revision{}, errors.New("the repository has no branch or tag of that name")
	}
}

func firstListed(names []string, listed map[string]string) (found revision) {
	for _, name := range names {
		// An annotated tag is an object of its own; ^{} is the commit behind it.
		switch commit := cmp.Or(listed[name+"^{}"], listed[name]); {
		case commit == "":
		case found.commit == "":
			found = revision{commit: commit, name: name}
		case commit != found.commit:
			found.passedOver = name
		}
	}
	return found
}

// list asks the remote for names and for HEAD, and returns object IDs by name. It settles which
// spelling of the remote the session goes on with.
func (s *session) list(ctx context.Context, names []string) (map[string]string, error) {
	patterns := []string{"HEAD"}
	for _, name := range names {
		patterns = append(patterns, name, name+"^{}")
	}
	var firstErr error
	for _, remote := range s.spellings(ctx) {
		output, err := s.git(ctx, append([]string{"ls-remote", "--", remote}, patterns...)...)
		if firstErr = cmp.Or(firstErr, err); err != nil {
			continue
		}
		s.remote = remote
		listed := map[string]string{}
		for line := range strings.Lines(output) {
			if id, name, _ := strings.Cut(strings.TrimSpace(line), "\t"); commitID.MatchString(id) {
				listed[name] = id
			}
		}
		return listed, nil
	}
	return nil, firstErr
}

// spellings tries git@host:path as a module block does, and then as git alone does, for which the
// path starts at the user's home. The second comes first if an insteadOf rule matches only that.
func (s *session) spellings(ctx context.Context) []string {
	isRewritten := func(remote string) bool {
		rewritten, err := s.git(ctx, "ls-remote", "--get-url", "--", remote)
		return err == nil && rewritten != remote
	}
	switch {
	case s.scpRemote == "":
		return []string{s.remote}
	case isRewritten(s.scpRemote) && !isRewritten(s.remote):
		return []string{s.scpRemote, s.remote}
	default:
		return []string{s.remote, s.scpRemote}
	}
}
