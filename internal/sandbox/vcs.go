package sandbox

import (
	"encoding/json"
	"maps"
)

// vcsRepo is a workspace's connection. The zero value means none.
type vcsRepo struct {
	identifier, branch, tagsRegex string
	oauthTokenID, installationID  string
	submodules                    bool
}

type vcsRepoInput struct {
	Identifier     field[string] `json:"identifier"`
	Branch         field[string] `json:"branch"`
	TagsRegex      field[string] `json:"tags-regex"`
	OAuthTokenID   field[string] `json:"oauth-token-id"`
	InstallationID field[string] `json:"github-app-installation-id"`
	Submodules     field[bool]   `json:"ingress-submodules"`
}

func (v vcsRepo) connected() bool { return v.identifier != "" }

// OAuthTokenID returns the ID of an OAuth connection that reaches every added repository.
func (s *Server) OAuthTokenID() string { return s.oauthTokenID }

// GitHubAppInstallationID returns the ID of a GitHub App installation that reaches every added repository.
func (s *Server) GitHubAppInstallationID() string { return s.githubAppInstallationID }

// AddRepository makes a repository available, with the same files on every branch.
// Adding it again is a push: connected workspaces fetch it, and queue a run if they would on a real server.
func (s *Server) AddRepository(identifier string, files map[string]string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	previous, known := s.repositories[identifier]
	if known && maps.Equal(previous, files) {
		return
	}
	s.repositories[identifier] = maps.Clone(files)
	for _, w := range s.workspaces {
		if w.vcs.identifier == identifier {
			s.ingress(w, w.queueAllRuns || w.currentRun != nil)
		}
	}
}

func (s *Server) changeVCS(repo *vcsRepo, change field[vcsRepoInput]) error {
	if change.null {
		if s.quirks.OTF && !repo.connected() {
			return unprocessable("cannot disconnect a workspace that is not connected")
		}
		*repo = vcsRepo{}
	}
	if !change.given() {
		return nil
	}
	in := change.value
	if in.OAuthTokenID.value != "" || in.InstallationID.value != "" {
		repo.oauthTokenID, repo.installationID = "", ""
	}
	in.Identifier.updateOrClear(&repo.identifier)
	in.Branch.updateOrClear(&repo.branch)
	in.TagsRegex.updateOrClear(&repo.tagsRegex)
	in.OAuthTokenID.updateOrClear(&repo.oauthTokenID)
	in.InstallationID.updateOrClear(&repo.installationID)
	in.Submodules.update(&repo.submodules)
	_, exists := s.repositories[repo.identifier]
	switch {
	case repo.identifier == "":
		return invalid("vcs-repo", "VCS repo identifier can't be blank")
	case (repo.oauthTokenID == "") == (repo.installationID == ""):
		return invalid("vcs-repo", "VCS repo needs exactly one of oauth-token-id and github-app-installation-id")
	case repo.oauthTokenID != s.oauthTokenID && repo.installationID != s.githubAppInstallationID:
		return invalid("vcs-repo", "VCS connection not found")
	case !exists:
		return invalid("vcs-repo", "Repository doesn't exist or isn't accessible")
	}
	return nil
}

func (v vcsRepo) render() json.RawMessage {
	if !v.connected() {
		return nil
	}
	return encode(struct {
		Identifier        string  `json:"identifier"`
		DisplayIdentifier string  `json:"display-identifier"`
		Branch            string  `json:"branch"`
		TagsRegex         *string `json:"tags-regex"`
		OAuthTokenID      string  `json:"oauth-token-id,omitempty"`
		InstallationID    string  `json:"github-app-installation-id,omitempty"`
		Submodules        bool    `json:"ingress-submodules"`
		URL               string  `json:"repository-http-url"`
		Provider          string  `json:"service-provider"`
	}{v.identifier, v.identifier, v.branch, nullable(v.tagsRegex), v.oauthTokenID, v.installationID, v.submodules, "https://vcs.sandbox.test/" + v.identifier, "github"})
}
