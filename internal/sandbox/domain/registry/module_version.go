package registry

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const (
	versionPending     = "pending"
	versionCloning     = "cloning"
	versionCloneFailed = "clone_failed"
	versionIngesting   = "reg_ingressing"
	versionFailed      = "reg_ingress_failed"
	versionOK          = "ok"
)

type moduleVersion struct {
	kernel.Record
	module                  *module
	number, status, failure string
	origin, commit, branch  string
	uploadPath              string
	updatedAt               jsonapi.Timestamp
	archive                 []byte
	contents                engine.Module
	deprecation             *deprecation
	revocation              *revocation
}

func (v *moduleVersion) Scope() rights.Scope { return v.module.Scope() }

func (v *moduleVersion) usable() bool { return v.status == versionOK }

func (s *service) registerModuleVersions() {
	s.versionsOfModule = kernel.Children(&s.modules, &s.moduleVersions, func(v *moduleVersion) *module { return v.module })
	core.OwnsStorage(s.Service, &s.moduleVersions)

	s.Route("GET "+modulePath+"/version", rights.Member, kernel.Show(s.findModuleVersion, s.renderModuleVersion))
	s.manageModules("POST "+modulePath+"/versions", kernel.With(s.findModule, s.createModuleVersion))
	// With a literal "versions", the router could not rank this path against the deprecated ones that delete.
	s.manageModules("POST registry-modules/{org}/{name}/{provider}/{versions}", kernel.With(func(c *kernel.Call) *module {
		if c.PathValue("versions") != "versions" {
			return nil
		}
		return s.findModule(c)
	}, s.createModuleVersion))
	s.manageModules("PATCH "+modulePath+"/{version}", kernel.With(s.findModuleVersion, s.changeStanding))
	for _, pattern := range []string{"DELETE " + modulePath, "POST registry-modules/actions/delete/{org}/{name}/{provider}"} {
		s.manageModules(pattern+"/{version}", kernel.With(s.findModuleVersion, s.deleteModuleVersion))
	}
}

func (s *service) findModuleVersion(c *kernel.Call) *moduleVersion {
	return s.versionNumbered(s.findModule(c), cmp.Or(c.PathValue("version"), c.Query.Get("module_version")))
}

func (s *service) versionNumbered(m *module, number string) *moduleVersion {
	return lists.First(s.versionsOfModule.Of(m), func(v *moduleVersion) bool { return v.number == number })
}

func newestFirst(versions []*moduleVersion) []*moduleVersion {
	return slices.SortedStableFunc(slices.Values(versions), func(a, b *moduleVersion) int { return compareVersions(b.number, a.number) })
}

func (s *service) usableVersions(m *module) []*moduleVersion {
	return newestFirst(lists.Filter(s.versionsOfModule.Of(m), (*moduleVersion).usable))
}

// latestVersion prefers a release to a prerelease, and is nil if no version is usable.
func (s *service) latestVersion(m *module) *moduleVersion {
	versions := s.usableVersions(m)
	release := lists.First(versions, func(v *moduleVersion) bool {
		precedence, _, _ := strings.Cut(v.number, "+")
		return !strings.Contains(precedence, "-")
	})
	if release == nil && len(versions) > 0 {
		return versions[0]
	}
	return release
}

func (s *service) createModuleVersion(c *kernel.Call, m *module) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[struct {
		Version string `json:"version"`
		Commit  string `json:"commit-sha"`
	}](c, "registry-module-versions")
	in := data.Attributes
	switch err = jsonapi.FirstError(m.refuseIfPublic(), err, checkForm("version", in.Version, semverForm)); {
	case err != nil:
		return nil, err
	case m.source.mechanism() == byTag:
		return nil, jsonapi.Unprocessable("A module that is published by tags gets a version only from a new tag")
	case s.versionNumbered(m, in.Version) != nil:
		return nil, jsonapi.Taken("version")
	}
	v := s.addModuleVersion(m, in.Version, in.Commit)
	if m.source.mechanism() == byBranch {
		s.fetch(v)
	}
	return jsonapi.Created(s.renderModuleVersion(v)), nil
}

func (s *service) addModuleVersion(m *module, number, commit string) *moduleVersion {
	v := &moduleVersion{
		Record: kernel.NewRecord("modver"), module: m, number: number, commit: commit, origin: "tfe-api",
		status: versionPending, updatedAt: jsonapi.Now(),
	}
	s.moduleVersions.Add(v)
	v.uploadPath = s.StoragePath(v, http.MethodPut, storageKind, core.StorageURLLifetime, func(c *kernel.Call) (*jsonapi.Reply, error) {
		// Storage takes any number of uploads, but a published version does not change.
		if v.status == versionPending || v.status == versionFailed {
			s.ingest(v, c.Content)
		}
		return &jsonapi.Reply{Status: http.StatusOK}, nil
	})
	return v
}

func (s *service) ingest(v *moduleVersion, archive []byte) {
	v.setStatus(versionIngesting, nil)
	s.AfterProcessing(func() {
		var contents engine.Module
		var err error
		s.Unlocked(func() { contents, err = engine.DescribeModule(archive) })
		if err != nil {
			v.setStatus(versionFailed, err)
			return
		}
		v.archive, v.contents = archive, contents
		v.setStatus(versionOK, nil)
	})
}

func (v *moduleVersion) setStatus(status string, failure error) {
	v.status, v.failure, v.updatedAt, v.module.updatedAt = status, "", jsonapi.Now(), jsonapi.Now()
	if failure != nil {
		v.failure = failure.Error()
	}
}

// deleteModuleVersion deletes the module with its last version.
func (s *service) deleteModuleVersion(_ *kernel.Call, v *moduleVersion) (*jsonapi.Reply, error) {
	s.moduleVersions.Remove(v)
	if len(s.versionsOfModule.Of(v.module)) == 0 {
		s.modules.Remove(v.module)
	}
	return jsonapi.NoContent(), nil
}

func (s *service) renderModuleVersion(v *moduleVersion) jsonapi.Resource {
	return jsonapi.Resource{
		ID: v.ID, Type: "registry-module-versions", Links: jsonapi.Links{"upload": s.URL(v.uploadPath)},
		Relationships: jsonapi.Relationships{"registry-module": jsonapi.ToOne("registry-modules", v.module.ID)},
		Attributes: jsonapi.Encode(struct {
			Source     string            `json:"source"`
			Status     string            `json:"status"`
			Version    string            `json:"version"`
			Commit     *string           `json:"commit-sha"`
			Branch     *string           `json:"branch"`
			CreatedAt  jsonapi.Timestamp `json:"created-at"`
			UpdatedAt  jsonapi.Timestamp `json:"updated-at"`
			Revocation *revocation       `json:"revocation,omitempty"`
		}{v.origin, v.status, v.number, jsonapi.Nullable(v.commit), jsonapi.Nullable(v.branch), v.CreatedAt, v.updatedAt, v.revocation}),
	}
}
