package core

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/repository"
)

// VCSHost starts the address of every repository, and does not exist.
const VCSHost = "https://vcs.sandbox.test/"

// pollInterval is how often a Git repository is checked for pushes.
const pollInterval = 500 * time.Millisecond

// Repository is what stands behind an identifier.
type Repository struct {
	Identifier string
	ctx        context.Context
	source     repository.Source
	refs       repository.Refs
}

// Push is whatever happened to a repository between two looks at it.
type Push struct {
	Repository    *Repository
	before, after repository.Refs
}

// repositories is the core's part of VCS. The connections are a domain.
type repositories struct {
	byIdentifier   map[string]*Repository
	findConnection func(VCSLink) Connection
	pushed         []func(Push)
	disconnected   []func(oauthTokenID string)
	// lastFetch is closed once the newest fetch has ended.
	lastFetch chan struct{}
}

func (s *Service) registerRepositories() {
	s.repositories = repositories{byIdentifier: map[string]*Repository{}, findConnection: func(VCSLink) Connection { return nil }}
	s.OnPush(s.followPush)
	s.OnDisconnect(s.disconnectWorkspaces)
}

// OnPush calls hook with each push to any repository. OpenRepository may call it too, to catch up first.
func (s *Service) OnPush(hook func(Push)) {
	s.repositories.pushed = append(s.repositories.pushed, hook)
}

// AddRepository backs the method of sandbox.Server, where it is described.
func (s *Service) AddRepository(identifier string, files map[string]string) {
	s.Lock()
	defer s.Unlock()
	r := s.repositories.byIdentifier[identifier]
	if r == nil {
		s.addRepository(identifier, repository.NewMemory(files))
		return
	}
	memory, ok := r.source.(*repository.Memory)
	if !ok {
		panic(identifier + " is a Git repository, which changes only by a commit")
	}
	memory.Replace(files)
	s.notice(r)
}

// WatchRepository puts a source behind a new identifier, and takes each change to its branches and tags as a push.
func (s *Service) WatchRepository(identifier string, source repository.Source) error {
	s.Lock()
	defer s.Unlock()
	if s.repositories.byIdentifier[identifier] != nil {
		return errors.New("the identifier is in use")
	}
	r := s.addRepository(identifier, source)
	s.Spawn(func() {
		for kernel.Sleep(s.Context, pollInterval) {
			refs, err := source.Refs(s.Context)
			s.Lock()
			if err == nil && !refs.Equal(r.refs) {
				s.notice(r)
			}
			s.Unlock()
		}
	})
	return nil
}

// NoticePushes backs the method of sandbox.Server, where it is described.
func (s *Service) NoticePushes() {
	s.Lock()
	defer s.Unlock()
	for _, r := range s.repositories.byIdentifier {
		s.notice(r)
	}
}

func (s *Service) addRepository(identifier string, source repository.Source) *Repository {
	r := &Repository{Identifier: identifier, ctx: s.Context, source: source}
	s.repositories.byIdentifier[identifier] = r
	s.notice(r)
	return r
}

// notice reads the refs with the lock held, so that an older reading never replaces a newer one. If it fails, the last one stands.
func (s *Service) notice(r *Repository) {
	refs, err := r.source.Refs(s.Context)
	if err != nil {
		return
	}
	push := Push{Repository: r, before: r.refs, after: refs}
	if r.refs = refs; !refs.Equal(push.before) {
		for _, hook := range s.repositories.pushed {
			hook(push)
		}
	}
}

// URL returns the repository's address.
func (r *Repository) URL() string { return VCSHost + r.Identifier }

// DefaultBranch returns the branch that a blank name stands for.
func (r *Repository) DefaultBranch() string { return r.refs.DefaultBranch }

// Head returns the SHA of a branch's last commit, or nothing if there is no such branch.
func (r *Repository) Head(branch string) string { return r.refs.Head(branch) }

// Tags returns the SHA of each tag's commit, by the tag's name.
func (r *Repository) Tags() map[string]string { return maps.Clone(r.refs.Tags) }

// Commit describes a commit. It does not need the lock.
func (r *Repository) Commit(sha string) (repository.Commit, error) {
	return r.source.Commit(r.ctx, sha)
}

// Archive makes a tar.gz of a commit, or of one folder in it. It does not need the lock, and is best called without.
func (r *Repository) Archive(sha, folder string) ([]byte, error) {
	return repository.Archive(r.ctx, r.source, sha, folder)
}

// Moved returns the new head of a branch, or nothing if the push left it alone or deleted it.
func (p Push) Moved(branch string) string {
	if head := p.after.Head(branch); head != p.before.Head(branch) {
		return head
	}
	return ""
}

// Changed lists the paths that the push changed on a branch. It fails if the branch is new.
func (p Push) Changed(branch string) ([]string, error) {
	return p.Repository.source.Changed(p.Repository.ctx, p.before.Head(branch), p.after.Head(branch))
}

// Tags returns the names of the tags that the push added or moved, in order.
func (p Push) Tags() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.after.Tags)), func(tag string) bool { return p.after.Tags[tag] == p.before.Tags[tag] })
}
