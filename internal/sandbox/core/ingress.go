package core

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/repository"
)

// Commit is where a configuration version's code came from. It has a branch or a tag. The zero value stands for an upload.
type Commit struct {
	repository.Commit
	Branch, Tag, URL string
}

// origin is what a configuration version keeps of the fetch that made it.
type origin struct {
	commit     Commit
	repository *Repository
	provider   string
	// pushed tells a push from a change to the workspace's settings.
	pushed bool
}

// Commit returns the zero value for code that was uploaded, and for no version at all.
func (cv *configurationVersion) Commit() Commit {
	if cv == nil {
		return Commit{}
	}
	return cv.origin.commit
}

func (cv *configurationVersion) fromVCS() bool { return cv.origin.repository != nil }

// inIngress is true from a push until its code is usable or has errored.
func (cv *configurationVersion) inIngress() bool {
	return cv.fromVCS() && (cv.status == configurationPending || cv.status == configurationFetching)
}

// ingress fetches the head of the workspace's branch into a new configuration version.
func (s *Service) ingress(w *Workspace, queueRun bool) {
	r := s.repositories.byIdentifier[w.vcs.identifier]
	s.fetchCommit(w, r.origin(r.Head(w.vcs.branch), cmp.Or(w.vcs.branch, r.DefaultBranch()), ""), queueRun)
}

func (r *Repository) origin(sha, branch, tag string) origin {
	commit := Commit{Branch: branch, Tag: tag}
	if sha != "" {
		// A commit that cannot be read cannot be archived either, which the fetch reports.
		commit.Commit, _ = r.Commit(sha)
		commit.SHA, commit.URL = sha, r.URL()+"/commit/"+sha
	}
	return origin{commit: commit, repository: r}
}

func (o origin) archive() ([]byte, error) {
	if o.commit.SHA == "" {
		return nil, fmt.Errorf("the repository %s has no branch %q", o.repository.Identifier, o.commit.Branch)
	}
	archive, err := o.repository.Archive(o.commit.SHA, "")
	if err != nil {
		return nil, err
	}
	return archive, engine.CheckArchive(archive)
}

// fetchCommit lets fetches end in the order in which they began, so that a later commit's run never comes first.
func (s *Service) fetchCommit(w *Workspace, from origin, queueRun bool) {
	cv := s.addConfiguration(w)
	from.provider = w.vcs.provider
	cv.origin, cv.autoQueue = from, queueRun
	previous, done := s.repositories.lastFetch, make(chan struct{})
	s.repositories.lastFetch = done
	s.Spawn(func() {
		defer close(done)
		if !kernel.Sleep(s.Context, s.Config.ProcessingDelay) {
			return
		}
		s.Lock()
		cv.setStatus(configurationFetching)
		s.Unlock()
		archive, err := from.archive()
		if previous != nil {
			<-previous
		}
		if kernel.Sleep(s.Context, s.Config.ProcessingDelay) {
			s.Lock()
			defer s.Unlock()
			cv.archive = archive
			s.endProcessing(cv, queueRun, err)
		}
	})
}

// source names the kind of VCS without its edition, such as "gitlab" for gitlab_hosted.
func (cv *configurationVersion) source() string {
	kind, _, _ := strings.Cut(cv.origin.provider, "_")
	return cmp.Or(kind, "tfe-api")
}

func (cv *configurationVersion) ingressID() string {
	if !cv.fromVCS() {
		return ""
	}
	return "ia-" + strings.TrimPrefix(cv.ID, "cv-")
}

func (cv *configurationVersion) includedIngress(wanted bool) []jsonapi.Resource {
	if !wanted || !cv.fromVCS() {
		return nil
	}
	r, commit := cv.origin.repository, cv.origin.commit
	return []jsonapi.Resource{{ID: cv.ingressID(), Type: "ingress-attributes", Attributes: jsonapi.Encode(struct {
		Identifier      string  `json:"identifier"`
		CloneURL        string  `json:"clone-url"`
		Branch          string  `json:"branch,omitempty"`
		Tag             *string `json:"tag"`
		SHA             string  `json:"commit-sha"`
		Message         string  `json:"commit-message"`
		URL             string  `json:"commit-url"`
		Sender          string  `json:"sender-username"`
		OnDefaultBranch bool    `json:"on-default-branch"`
		PullRequest     bool    `json:"is-pull-request"`
	}{
		Identifier: r.Identifier, CloneURL: r.URL() + ".git", Branch: commit.Branch, Tag: jsonapi.Nullable(commit.Tag),
		SHA: commit.SHA, Message: commit.Message, URL: commit.URL, Sender: commit.Author,
		OnDefaultBranch: commit.Branch == r.DefaultBranch(),
	})}}
}
