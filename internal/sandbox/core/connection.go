package core

import (
	"cmp"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/repository"
)

// VCSLink names a repository and the connection that reaches it, as a vcs-repo attribute does.
type VCSLink struct{ Identifier, OAuthTokenID, InstallationID string }

// Connection is what the core needs to know of an OAuth token or a GitHub App installation.
type Connection interface {
	ServiceProvider() string
	// Serves reports whether something in that organization and project may use it. The project is nil for what lies in none.
	Serves(org *Organization, in *Project) bool
}

// ProvideConnections sets the lookup of a link's connection, which returns nil for an unknown ID.
func (s *Service) ProvideConnections(find func(VCSLink) Connection) {
	s.repositories.findConnection = find
}

// AcceptsAnyRepository reports whether unknown identifiers and connection IDs stand for empty repositories.
func (s *Service) AcceptsAnyRepository() bool { return s.opts.AnyRepository }

// ServiceProvider returns the kind of VCS behind a link, such as "github".
func (s *Service) ServiceProvider(link VCSLink) string {
	if connection := s.repositories.findConnection(link); connection != nil {
		return connection.ServiceProvider()
	}
	if link.InstallationID != "" {
		return "github_app"
	}
	return "github"
}

// OpenRepository refuses, as an invalid vcs-repo, a link that the organization cannot use.
// The project is the one that will use it, and nil for what lies in none.
func (s *Service) OpenRepository(org *Organization, in *Project, link VCSLink) (*Repository, error) {
	if err := s.checkLink(org, in, link); err != nil {
		return nil, err
	}
	r := s.repositories.byIdentifier[link.Identifier]
	switch {
	// GitHub is asked in a person's name, so the token of a team or an organization sees no repository through the app.
	case link.InstallationID != "" && s.ViewerIsServiceAccount(), r == nil && !s.opts.AnyRepository:
		return nil, jsonapi.Invalid("vcs-repo", "Repository doesn't exist or isn't accessible")
	case r == nil:
		return s.addRepository(link.Identifier, repository.NewMemory(nil)), nil
	}
	s.notice(r)
	return r, nil
}

func (s *Service) checkLink(org *Organization, in *Project, link VCSLink) error {
	switch connection := s.repositories.findConnection(link); {
	case link.Identifier == "":
		return jsonapi.Invalid("vcs-repo", "VCS repo identifier can't be blank")
	case (link.OAuthTokenID == "") == (link.InstallationID == ""):
		return jsonapi.Invalid("vcs-repo", "VCS repo needs exactly one of oauth-token-id and github-app-installation-id")
	case connection == nil && s.opts.AnyRepository:
		return nil
	case connection == nil, !connection.Serves(org, nil):
		return jsonapi.Invalid("vcs-repo", "VCS connection not found")
	case !connection.Serves(org, in):
		return jsonapi.Invalid("vcs-repo", "VCS connection "+cmp.Or(link.OAuthTokenID, link.InstallationID)+" is not available to this project")
	}
	return nil
}

// OnDisconnect calls hook with each OAuth token that is deleted, so that whatever used it lets go of it.
func (s *Service) OnDisconnect(hook func(oauthTokenID string)) {
	s.repositories.disconnected = append(s.repositories.disconnected, hook)
}

// Disconnect announces that an OAuth token is gone.
func (s *Service) Disconnect(oauthTokenID string) {
	for _, hook := range s.repositories.disconnected {
		hook(oauthTokenID)
	}
}

// ConnectionPool returns the agent pool that a connection names, or nil if the organization has none with that ID.
func (s *Service) ConnectionPool(org *Organization, id string) Pool {
	if pool := s.hooks.findPool(id); pool != nil && pool.Organization() == org {
		return pool
	}
	return nil
}
