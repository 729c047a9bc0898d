package sandbox

import (
	"fmt"
	"regexp"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/repository"
)

// repositoryIdentifier allows the longer paths of GitLab's subgroups and of Azure DevOps.
var repositoryIdentifier = regexp.MustCompile(`^[^/*]+(/[^/*]+)+$`)

// OAuthTokenID returns the ID of the OAuth token that the first organization starts with. It reaches every added repository.
func (s *Server) OAuthTokenID() string { return s.domains.vcs.FirstTokenID(s.opts.Organizations[0]) }

// GitHubAppInstallationID returns the ID of a GitHub App installation that reaches every added repository.
func (s *Server) GitHubAppInstallationID() string { return s.domains.vcs.InstallationID() }

// AddRepository makes a repository available, with the same files on every branch.
// Adding it again is a push: connected workspaces fetch it, and queue a run if they would on a real server.
func (s *Server) AddRepository(identifier string, files map[string]string) {
	s.core.AddRepository(identifier, files)
}

// AddGitRepository makes the local Git repository at path available. Each later commit or tag is a push, which is noticed within a second.
func (s *Server) AddGitRepository(identifier, path string) error {
	if !repositoryIdentifier.MatchString(identifier) {
		return fmt.Errorf("the repository identifier %q must have the form OWNER/NAME", identifier)
	}
	source, err := repository.OpenGit(s.kernel.Context, path)
	if err == nil {
		err = s.core.WatchRepository(identifier, source)
	}
	if err != nil {
		return fmt.Errorf("repository %s: %w", identifier, err)
	}
	return nil
}

// NoticePushes looks at every Git repository now, so that a test need not wait for the next look.
func (s *Server) NoticePushes() { s.core.NoticePushes() }
