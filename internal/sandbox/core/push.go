package core

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/repository"
)

// maxListedChanges is the number of changed files at which GitHub stops listing them, so that every workspace runs.
const maxListedChanges = 300

// followPush fetches what a push means for each connected workspace.
func (s *Service) followPush(p Push) {
	r := p.Repository
	for _, w := range s.Workspaces.All() {
		switch {
		case w.vcs.identifier != r.Identifier:
		case w.vcs.tagsRegex != "":
			// The service's expressions are Ruby's. One that Go cannot compile is stored, and matches no tag.
			wanted, err := regexp.Compile(w.vcs.tagsRegex)
			for _, tag := range p.Tags() {
				if err == nil && wanted.MatchString(tag) {
					s.fetchPushed(w, r.origin(p.after.Tags[tag], "", tag))
				}
			}
		case p.Moved(w.vcs.branch) != "" && w.triggeredBy(p):
			s.fetchPushed(w, r.origin(p.Moved(w.vcs.branch), cmp.Or(w.vcs.branch, r.DefaultBranch()), ""))
		}
	}
}

// fetchPushed ignores a commit whose earlier push started a run.
func (s *Service) fetchPushed(w *Workspace, from origin) {
	if !slices.ContainsFunc(s.workspaceConfigurations.Of(w), func(cv *configurationVersion) bool {
		return cv.origin.pushed && cv.autoQueue && cv.Commit().SHA == from.commit.SHA
	}) {
		from.pushed = true
		s.fetchCommit(w, from, w.queueAllRuns || len(s.WorkspaceRuns.Of(w)) > 0)
	}
}

// triggeredBy applies the file triggers. Without a full list of the changed files, every push counts.
func (w *Workspace) triggeredBy(p Push) bool {
	if !w.fileTriggers || len(w.triggerPatterns) == 0 && repository.FolderPrefix(w.workingDirectory) == "" {
		return true
	}
	changed, err := p.Changed(w.vcs.branch)
	return err != nil || len(changed) >= maxListedChanges || slices.ContainsFunc(changed, w.watches)
}

// watches matches a file against the patterns, or without any against the working directory and the prefixes.
func (w *Workspace) watches(file string) bool {
	if len(w.triggerPatterns) > 0 {
		return slices.ContainsFunc(w.triggerPatterns, func(pattern string) bool {
			matches, _ := doublestar.Match(path.Clean("/"+pattern), "/"+file)
			return matches
		})
	}
	inside := func(folder string) bool { return strings.HasPrefix(file+"/", repository.FolderPrefix(folder)) }
	return inside(w.workingDirectory) || slices.ContainsFunc(w.triggerPrefixes, inside)
}
