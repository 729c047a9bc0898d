package policy

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/repository"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

// source is where a set's code comes from. The zero value is no repository.
type source struct {
	core.VCSLink
	repository   *core.Repository
	branch, path string
	submodules   bool
}

type sourceInput struct {
	Identifier     jsonapi.Field[string] `json:"identifier"`
	Branch         jsonapi.Field[string] `json:"branch"`
	OAuthTokenID   jsonapi.Field[string] `json:"oauth-token-id"`
	InstallationID jsonapi.Field[string] `json:"github-app-installation-id"`
	Submodules     jsonapi.Field[bool]   `json:"ingress-submodules"`
}

type commitAttributes struct {
	SHA        string `json:"commit-sha"`
	URL        string `json:"commit-url"`
	Identifier string `json:"identifier"`
}

func (src source) connected() bool { return src.repository != nil }

func (s *Policies) registerRepositories() {
	s.OnPush(func(push core.Push) {
		for _, set := range s.sets.All() {
			if set.source.repository == push.Repository && set.follows(push) {
				s.ingress(set)
			}
		}
	})
	s.OnDisconnect(func(oauthTokenID string) {
		for _, set := range s.sets.All() {
			if set.source.OAuthTokenID == oauthTokenID {
				set.source = source{}
			}
		}
	})
}

// follows reports whether a push changed a file that the set is made of, or one that its update patterns name.
func (set *policySet) follows(push core.Push) bool {
	if push.Moved(set.source.branch) == "" {
		return false
	}
	changed, err := push.Changed(set.source.branch)
	return err != nil || slices.ContainsFunc(changed, func(file string) bool {
		if len(set.updatePatterns) == 0 {
			return strings.HasPrefix(file, repository.FolderPrefix(set.source.path))
		}
		return slices.ContainsFunc(set.updatePatterns, func(pattern string) bool {
			matches, _ := doublestar.Match(path.Clean("/"+pattern), "/"+file)
			return matches
		})
	})
}

func (s *Policies) changeSource(org *core.Organization, src *source, in setInput) (err error) {
	if in.Repository.Null {
		*src = source{}
	}
	in.Path.UpdateOrClear(&src.path)
	if in.Repository.Given() {
		repo := in.Repository.Value
		if repo.OAuthTokenID.Value != "" || repo.InstallationID.Value != "" {
			src.OAuthTokenID, src.InstallationID = repo.OAuthTokenID.Value, repo.InstallationID.Value
		}
		repo.Identifier.UpdateOrClear(&src.Identifier)
		repo.Branch.UpdateOrClear(&src.branch)
		repo.Submodules.Update(&src.submodules)
		src.repository, err = s.OpenRepository(org, nil, src.VCSLink)
	}
	if err == nil && in.Path.Value != "" && !src.connected() {
		return jsonapi.Invalid("policies-path", "Policies path is only valid with a VCS repository")
	}
	return err
}

// ingress makes a version of the head of the set's branch, if the set has a repository.
func (s *Policies) ingress(set *policySet) {
	src := set.source
	if !src.connected() {
		return
	}
	v, sha := s.addVersion(set, s.ServiceProvider(src.VCSLink)), src.repository.Head(src.branch)
	v.setStatus(versionIngressing)
	if sha != "" {
		v.commit = &commitAttributes{sha, src.repository.URL() + "/commit/" + sha, src.Identifier}
	}
	s.process(v, func() ([]byte, error) {
		if sha == "" {
			return nil, errors.New("the repository has no such branch")
		}
		return src.repository.Archive(sha, src.path)
	})
}

func (s *Policies) renderSource(set *policySet) json.RawMessage {
	src := set.source
	if !src.connected() {
		return nil
	}
	// The address only has to look like the service's, and to stay the same.
	sum := sha256.Sum256([]byte(set.ID))
	webhook := fmt.Sprintf("/webhooks/vcs/%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
	return jsonapi.Encode(struct {
		Identifier        string  `json:"identifier"`
		DisplayIdentifier string  `json:"display-identifier"`
		Branch            *string `json:"branch"`
		OAuthTokenID      string  `json:"oauth-token-id,omitempty"`
		InstallationID    string  `json:"github-app-installation-id,omitempty"`
		Submodules        bool    `json:"ingress-submodules"`
		URL               string  `json:"repository-http-url"`
		WebhookURL        string  `json:"webhook-url"`
		Provider          string  `json:"service-provider"`
	}{
		src.Identifier, src.Identifier, jsonapi.Nullable(src.branch), src.OAuthTokenID, src.InstallationID, src.submodules,
		src.repository.URL(), s.URL(webhook), s.ServiceProvider(src.VCSLink),
	})
}
