package core

import (
	"encoding/json"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

// vcsRepo is a workspace's connection. The zero value means none.
type vcsRepo struct {
	identifier, branch, tagsRegex string
	oauthTokenID, installationID  string
	provider                      string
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

func (v vcsRepo) link() VCSLink { return VCSLink{v.identifier, v.oauthTokenID, v.installationID} }

func (s *Service) disconnectWorkspaces(oauthTokenID string) {
	for _, w := range s.Workspaces.All() {
		if w.vcs.oauthTokenID == oauthTokenID {
			w.vcs = vcsRepo{}
		}
	}
}

// changeVCS checks a connection when it is made, and again when the workspace takes it to another project.
func (s *Service) changeVCS(w *Workspace, next *workspaceSettings, change jsonapi.Field[vcsRepoInput]) error {
	repo := &next.vcs
	if change.Null {
		if s.Dialect.RefusesNeedlessDisconnect && !repo.connected() {
			return jsonapi.Unprocessable("cannot disconnect a workspace that is not connected")
		}
		*repo = vcsRepo{}
	}
	if !change.Given() && !repo.connected() {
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
	repo.provider = s.ServiceProvider(repo.link())
	if !repo.connected() || repo.link() != w.vcs.link() || repo.branch != w.vcs.branch {
		_, err := s.OpenRepository(w.Org, next.Project, repo.link())
		return err
	}
	if next.Project != w.Project {
		return s.checkLink(w.Org, next.Project, repo.link())
	}
	return nil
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
		v.submodules, VCSHost + v.identifier, v.provider,
	})
}
