package core

import (
	"encoding/json"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

// vcsRepo is a workspace's connection. The zero value means none.
type vcsRepo struct {
	identifier, branch, tagsRegex string
	oauthTokenID, installationID  string
	submodules                    bool
}

type vcsRepoInput struct {
	Identifier     jsonapi.Field[string] `json:"identifier"`
	Branch         jsonapi.Field[string] `json:"branch"`
	TagsRegex      jsonapi.Field[string] `json:"tags-regex"`
	OAuthTokenID   jsonapi.Field[string] `json:"oauth-token-id"`
	InstallationID jsonapi.Field[string] `json:"github-app-installation-id"`
	Submodules     jsonapi.Field[bool]   `json:"ingress-submodules"`
}

func (v vcsRepo) connected() bool { return v.identifier != "" }

// OAuthTokenID backs the method of sandbox.Server, where it is described.
func (s *Service) OAuthTokenID() string { return s.oauthTokenID }

// GitHubAppInstallationID backs the method of sandbox.Server, where it is described.
func (s *Service) GitHubAppInstallationID() string { return s.githubAppInstallationID }

func (s *Service) followPush(p Push) {
	for _, w := range s.Workspaces.All() {
		if w.vcs.identifier == p.Repository.Identifier {
			s.ingress(w, w.queueAllRuns || w.CurrentRun != nil)
		}
	}
}

func (s *Service) changeVCS(repo *vcsRepo, change jsonapi.Field[vcsRepoInput]) error {
	if change.Null {
		if s.Dialect.RefusesNeedlessDisconnect && !repo.connected() {
			return jsonapi.Unprocessable("cannot disconnect a workspace that is not connected")
		}
		*repo = vcsRepo{}
	}
	if !change.Given() {
		return nil
	}
	in := change.Value
	if in.OAuthTokenID.Value != "" || in.InstallationID.Value != "" {
		repo.oauthTokenID, repo.installationID = "", ""
	}
	in.Identifier.UpdateOrClear(&repo.identifier)
	in.Branch.UpdateOrClear(&repo.branch)
	in.TagsRegex.UpdateOrClear(&repo.tagsRegex)
	in.OAuthTokenID.UpdateOrClear(&repo.oauthTokenID)
	in.InstallationID.UpdateOrClear(&repo.installationID)
	in.Submodules.Update(&repo.submodules)
	_, err := s.OpenRepository(nil, nil, VCSLink{repo.identifier, repo.oauthTokenID, repo.installationID})
	return err
}

func (v vcsRepo) render() json.RawMessage {
	if !v.connected() {
		return nil
	}
	return jsonapi.Encode(struct {
		Identifier        string  `json:"identifier"`
		DisplayIdentifier string  `json:"display-identifier"`
		Branch            string  `json:"branch"`
		TagsRegex         *string `json:"tags-regex"`
		OAuthTokenID      string  `json:"oauth-token-id,omitempty"`
		InstallationID    string  `json:"github-app-installation-id,omitempty"`
		Submodules        bool    `json:"ingress-submodules"`
		URL               string  `json:"repository-http-url"`
		Provider          string  `json:"service-provider"`
	}{
		v.identifier, v.identifier, v.branch, jsonapi.Nullable(v.tagsRegex), v.oauthTokenID, v.installationID,
		v.submodules, "https://vcs.sandbox.test/" + v.identifier, "github",
	})
}
