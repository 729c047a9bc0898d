package core

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/repository"
)

// pollInterval is how often a Git repository is checked for pushes.
const pollInterval = 500 * time.Millisecond

// VCSLink names a repository and the connection that reaches it, as a vcs-repo attribute does.
type VCSLink struct{ Identifier, OAuthTokenID, InstallationID string }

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
	byIdentifier map[string]*Repository
	pushed       []func(Push)
	disconnected []func(oauthTokenID string)
}

// OpenRepository refuses, as an invalid vcs-repo, a link that the organization cannot use.
// The project is the one that will use it, and nil for what lies in none.
func (s *Service) OpenRepository(_ *Organization, _ *Project, link VCSLink) (*Repository, error) {
	r := s.repositories.byIdentifier[link.Identifier]
	switch {
	case link.Identifier == "":
		return nil, jsonapi.Invalid("vcs-repo", "VCS repo identifier can't be blank")
	case (link.OAuthTokenID == "") == (link.InstallationID == ""):
		return nil, jsonapi.Invalid("vcs-repo", "VCS repo needs exactly one of oauth-token-id and github-app-installation-id")
	case link.OAuthTokenID != s.oauthTokenID && link.InstallationID != s.githubAppInstallationID:
		return nil, jsonapi.Invalid("vcs-repo", "VCS connection not found")
	case r == nil:
		return nil, jsonapi.Invalid("vcs-repo", "Repository doesn't exist or isn't accessible")
	}
	s.notice(r)
	return r, nil
}

// ServiceProvider returns the kind of VCS behind a link, such as "github".
func (s *Service) ServiceProvider(VCSLink) string { return "github" }

// OnPush calls hook with each push to any repository. OpenRepository may call it too, to catch up first.
func (s *Service) OnPush(hook func(Push)) {
	s.repositories.pushed = append(s.repositories.pushed, hook)
}

// OnDisconnect calls hook with each OAuth token that is deleted, so that whatever used it lets go of it.
func (s *Service) OnDisconnect(hook func(oauthTokenID string)) {
	s.repositories.disconnected = append(s.repositories.disconnected, hook)
}

// AddRepository backs the method of sandbox.Server, where it is described.
func (s *Service) AddRepository(identifier string, files map[string]string) {
	s.Lock()
	defer s.Unlock()
	if r := s.repositories.byIdentifier[identifier]; r != nil {
		if memory, ok := r.source.(*repository.Memory); ok {
			memory.Replace(files)
			s.notice(r)
		}
		return
	}
	s.addRepository(identifier, repository.NewMemory(files))
}

// WatchRepository puts a source behind a new identifier, and takes each change to its branches and tags as a push.
func (s *Service) WatchRepository(identifier string, source repository.Source) {
	s.Lock()
	defer s.Unlock()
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

// URL returns the repository's address, on a host that does not exist.
func (r *Repository) URL() string { return "https://vcs.sandbox.test/" + r.Identifier }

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
