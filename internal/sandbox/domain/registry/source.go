package registry

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/go-uuid"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// The ways in which a module gets its versions.
const (
	byUpload = "non_vcs"
	byTag    = "git_tag"
	byBranch = "branch"
)

// hostedSites has the kinds of VCS that have only one address. It is shown, and never contacted.
var hostedSites = map[string]string{
	"github": "https://github.com/", "github_app": "https://github.com/",
	"gitlab_hosted": "https://gitlab.com/", "bitbucket_hosted": "https://bitbucket.org/",
}

// source is a module's repository. The zero value means none, and one with only a webhookID that its connection was deleted.
type source struct {
	core.VCSLink
	repository                   *core.Repository
	display, webhookID           string
	branch, directory, tagPrefix string
}

type sourceInput struct {
	Identifier     string `json:"identifier"`
	OAuthTokenID   string `json:"oauth-token-id"`
	InstallationID string `json:"github-app-installation-id"`
	Organization   string `json:"organization-name"`
	// The documentation spells the display identifier with an underscore, and clients with a hyphen.
	Display           string `json:"display-identifier"`
	DocumentedDisplay string `json:"display_identifier"`

	Tags      bool                  `json:"tags"`
	Branch    jsonapi.Field[string] `json:"branch"`
	Directory jsonapi.Field[string] `json:"source-directory"`
	TagPrefix jsonapi.Field[string] `json:"tag-prefix"`
}

func (in *sourceInput) link() core.VCSLink {
	return core.VCSLink{Identifier: in.Identifier, OAuthTokenID: in.OAuthTokenID, InstallationID: in.InstallationID}
}

func (src *source) mechanism() string {
	switch {
	case src.repository == nil:
		return byUpload
	case src.branch == "":
		return byTag
	}
	return byBranch
}

func (s *service) registerSources() {
	s.manageModules("POST "+modulesPath+"/vcs", kernel.With(s.FindOrganization, s.publishRepository))
	s.manageModules("POST registry-modules", kernel.With(s.findConnectedOrganization, s.publishRepository))
	s.OnPush(func(p core.Push) {
		for _, m := range s.modules.All() {
			if m.source.repository == p.Repository {
				s.publishTags(m, p.Tags())
			}
		}
	})
	s.OnDisconnect(func(oauthTokenID string) {
		for _, m := range s.modules.All() {
			if m.source.OAuthTokenID == oauthTokenID {
				m.source, m.tests.enabled = source{webhookID: m.source.webhookID}, false
			}
		}
	})
}

// findConnectedOrganization serves the deprecated path, where only the body tells which organization is meant.
func (s *service) findConnectedOrganization(c *kernel.Call) *core.Organization {
	data, _ := kernel.DecodeOne[moduleInput](c, "registry-modules")
	in := cmp.Or(data.Attributes.Source, &sourceInput{})
	if in.Organization != "" {
		return s.OrganizationNamed(in.Organization)
	}
	managed := kernel.Visible(c, rights.ManageModules, s.Organizations.All())
	connected := lists.First(managed, func(org *core.Organization) bool {
		_, err := s.OpenRepository(org, nil, in.link())
		return err == nil
	})
	if connected == nil && len(managed) > 0 {
		return managed[0] // Its handler tells what is wrong with the request.
	}
	return connected
}

func (s *service) publishRepository(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[moduleInput](c, "registry-modules")
	if err != nil {
		return nil, err
	}
	in, repo := data.Attributes, cmp.Or(data.Attributes.Source, &sourceInput{})
	src := source{VCSLink: repo.link(), display: cmp.Or(repo.Display, repo.DocumentedDisplay, repo.Identifier)}
	if src.repository, err = s.OpenRepository(org, nil, src.VCSLink); err != nil {
		return nil, err
	}
	if src.webhookID, err = uuid.GenerateUUID(); err != nil {
		return nil, err
	}
	if parts := strings.SplitN(path.Base(src.display), "-", 3); len(parts) == 3 && parts[0] == "terraform" {
		in.Provider, in.Name = cmp.Or(in.Provider, parts[1]), cmp.Or(in.Name, parts[2])
	}
	if in.Name == "" || in.Provider == "" {
		return nil, jsonapi.Invalid("name", "Name and provider are required unless the repository is named terraform-<PROVIDER>-<NAME>")
	}
	m := &module{entry: newEntry("mod", org, entryInput{Name: in.Name, Registry: private}), provider: in.Provider, source: src}
	initial := cmp.Or(in.InitialVersion, "0.0.0")
	if err := jsonapi.FirstError(m.source.change(repo), checkForm("initial-version", initial, semverForm)); err != nil {
		return nil, err
	}
	if err := s.addModule(m, in); err != nil {
		return nil, err
	}
	s.AfterProcessing(func() {
		if s.modules.Has(m) && m.source.mechanism() == byBranch && s.versionNumbered(m, initial) == nil {
			s.fetch(s.addModuleVersion(m, initial, ""))
		}
		s.publishAllTags(m)
	})
	return jsonapi.Created(s.renderModule(m)), nil
}

// reconnect points a module that was published from a repository at another one, or at another connection.
// It reports whether it did, since the module is then fetched anew.
func (s *service) reconnect(m *module, in *sourceInput) (reconnected bool, _ error) {
	if in == nil || m.source.webhookID == "" {
		return false, nil
	}
	src, link := &m.source, in.link()
	link.Identifier = cmp.Or(link.Identifier, src.Identifier)
	if link.OAuthTokenID == "" && link.InstallationID == "" {
		link.OAuthTokenID, link.InstallationID = src.OAuthTokenID, src.InstallationID
	}
	if link.Identifier != src.Identifier {
		src.display = link.Identifier
	}
	src.display = cmp.Or(in.Display, in.DocumentedDisplay, src.display)
	if link == src.VCSLink {
		return false, nil
	}
	repository, err := s.OpenRepository(m.Org, nil, link)
	src.VCSLink, src.repository = link, repository
	return true, err
}

func (src *source) change(in *sourceInput) error {
	switch {
	case in == nil:
		return nil
	case src.repository == nil:
		return jsonapi.Invalid("vcs-repo", "The module is not connected to a repository")
	case in.Tags && in.Branch.Value != "":
		return jsonapi.Invalid("vcs-repo", "A module is published either by tags or from a branch")
	case in.Branch.Value != "" && src.repository.Head(in.Branch.Value) == "":
		return jsonapi.Invalid("vcs-repo", "The repository has no such branch")
	case in.Tags:
		src.branch = ""
	}
	in.Branch.UpdateOrClear(&src.branch)
	in.Directory.UpdateOrClear(&src.directory)
	in.TagPrefix.UpdateOrClear(&src.tagPrefix)
	return nil
}

func (s *service) publishAllTags(m *module) {
	if m.settled = true; s.modules.Has(m) && m.source.mechanism() == byTag {
		s.publishTags(m, slices.Sorted(maps.Keys(m.source.repository.Tags())))
	}
}

// publishTags passes over a tag that names no version, or one that the module has.
func (s *service) publishTags(m *module, tags []string) {
	if m.source.mechanism() != byTag {
		return
	}
	commits := m.source.repository.Tags()
	for _, tag := range tags {
		number, prefixed := strings.CutPrefix(tag, m.source.tagPrefix)
		if number = strings.TrimPrefix(number, "v"); prefixed && semverForm.MatchString(number) && s.versionNumbered(m, number) == nil {
			s.fetch(s.addModuleVersion(m, number, commits[tag]))
		}
	}
}

// fetch takes a version's code from its commit, or else from the head of the module's branch.
func (s *service) fetch(v *moduleVersion) {
	src := v.module.source
	v.origin, v.branch, v.commit = s.ServiceProvider(src.VCSLink), src.branch, cmp.Or(v.commit, src.repository.Head(src.branch))
	v.setStatus(versionCloning, nil)
	s.AfterProcessing(func() {
		var archive []byte
		var err error
		s.Unlocked(func() { archive, err = src.repository.Archive(v.commit, src.directory) })
		if err != nil {
			v.setStatus(versionCloneFailed, err)
			return
		}
		s.ingest(v, archive)
	})
}

func (s *service) renderSource(src source) json.RawMessage {
	if src.repository == nil {
		return nil
	}
	address, provider := src.repository.URL(), s.ServiceProvider(src.VCSLink)
	if site := hostedSites[provider]; site != "" {
		address = site + src.Identifier
	}
	return jsonapi.Encode(struct {
		Identifier     string  `json:"identifier"`
		Display        string  `json:"display-identifier"`
		OAuthTokenID   string  `json:"oauth-token-id,omitempty"`
		InstallationID string  `json:"github-app-installation-id,omitempty"`
		Branch         string  `json:"branch"`
		Tags           bool    `json:"tags"`
		Directory      *string `json:"source-directory"`
		TagPrefix      *string `json:"tag-prefix"`
		Submodules     bool    `json:"ingress-submodules"`
		URL            string  `json:"repository-http-url"`
		Provider       string  `json:"service-provider"`
		WebhookURL     string  `json:"webhook-url"`
	}{
		src.Identifier, src.display, src.OAuthTokenID, src.InstallationID, src.branch, src.mechanism() == byTag,
		jsonapi.Nullable(src.directory), jsonapi.Nullable(src.tagPrefix), true,
		address, provider, s.URL("/webhooks/vcs/" + src.webhookID),
	})
}
