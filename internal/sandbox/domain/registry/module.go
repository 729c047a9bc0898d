package registry

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const (
	modulesPath = "organizations/{org}/registry-modules"
	modulePath  = modulesPath + "/{registry}/{namespace}/{name}/{provider}"
)

var modulePermissions = kernel.NewPermissions(map[string]rights.Set{
	"delete": rights.ManageModules, "resync": rights.ManageModules, "retry": rights.ManageModules,
})

type module struct {
	entry
	provider string
	// settled is set once the registry has looked at the module's source.
	settled   bool
	source    source
	tests     testConfig
	variables core.VariableList
}

type moduleInput struct {
	entryInput
	Provider       string              `json:"provider"`
	NoCode         jsonapi.Field[bool] `json:"no-code"`
	InitialVersion string              `json:"initial-version"`
	Source         *sourceInput        `json:"vcs-repo"`
	Tests          *testConfigInput    `json:"test-config"`
}

func (s *service) registerModules() {
	s.orgModules = kernel.Children(&s.Organizations, &s.modules, (*module).Organization)

	s.Route("GET "+modulesPath, rights.Member, kernel.With(s.FindOrganization, s.listModules))
	for _, path := range []string{modulePath, "registry-modules/{id}", "registry-modules/show/{org}/{name}/{provider}"} {
		s.Route("GET "+path, rights.Member, kernel.With(s.findModule, func(c *kernel.Call, m *module) (*jsonapi.Reply, error) {
			included, err := s.includedWithModules(c, m)
			return jsonapi.One(s.renderModule(m), included...), err
		}))
	}
	s.Route("GET registry-modules/{id}/tag-bindings", rights.Member,
		kernel.With(s.findModule, func(_ *kernel.Call, m *module) (*jsonapi.Reply, error) { return m.bindings.Reply(), nil }))

	s.manageModules("POST "+modulesPath, kernel.With(s.FindOrganization, s.createModule))
	s.manageModules("PATCH "+modulePath, kernel.With(s.findModule, s.updateModule))
	for _, pattern := range []string{"DELETE " + modulePath, "POST registry-modules/actions/delete/{org}/{name}/{provider}"} {
		s.manageModules(pattern, kernel.With(s.findModule, s.modules.ServeDelete))
	}
	for _, pattern := range []string{
		"DELETE " + modulesPath + "/{registry}/{namespace}/{name}", "POST registry-modules/actions/delete/{org}/{name}",
	} {
		s.manageModules(pattern, kernel.With(s.FindOrganization, s.deleteModulesByName))
	}
}

// manageModules adds a route that changes modules, which an organization's token cannot.
func (s *service) manageModules(pattern string, h kernel.Handler) {
	s.Route(pattern, rights.ManageModules, h, kernel.NotOrgToken)
}

// findModule serves both the paths that give an ID and those that give an address.
func (s *service) findModule(c *kernel.Call) *module {
	if org := s.FindOrganization(c); org != nil {
		return lists.First(s.orgModules.Of(org), func(m *module) bool { return m.isAt(c) && m.provider == c.PathValue("provider") })
	}
	return s.modules.Get(c.PathValue("id"))
}

func (s *service) listModules(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	page, doc, err := kernel.Paginate(c, lists.Filter(s.orgModules.Of(org), func(m *module) bool {
		return m.passesFilters(c, m.provider) && passesFilter(c, "provider", m.provider)
	}))
	if err != nil {
		return nil, err
	}
	doc.Data = lists.Map(page, s.renderModule)
	doc.Included, err = s.includedWithModules(c, page...)
	return doc.Reply(), err
}

func (s *service) includedWithModules(c *kernel.Call, modules ...*module) (included []jsonapi.Resource, err error) {
	wanted, err := c.Includes("no_code_modules")
	if wanted["no_code_modules"] {
		for _, m := range modules {
			included = append(included, lists.Map(s.noCodeOfModule.Of(m), renderNoCodeModule)...)
		}
	}
	return included, err
}

func (s *service) createModule(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[moduleInput](c, "registry-modules")
	if err != nil {
		return nil, err
	}
	in := data.Attributes
	in.Registry = cmp.Or(in.Registry, private)
	if in.Registry == private && in.Namespace != "" {
		return nil, jsonapi.Invalid("namespace", "Namespace cannot be set for a private module")
	}
	m := &module{entry: newEntry("mod", org, in.entryInput), provider: in.Provider}
	if err := s.addModule(m, in); err != nil {
		return nil, err
	}
	if m.registry == public {
		s.AfterProcessing(func() { m.settled = true })
	}
	return jsonapi.Created(s.renderModule(m)), nil
}

func (s *service) addModule(m *module, in moduleInput) error {
	err := jsonapi.FirstError(m.check(), checkForm("provider", m.provider, wordForm), s.changeTests(m, in.Tests), checkNoCode(m, in.NoCode))
	if err != nil {
		return err
	}
	if slices.ContainsFunc(s.orgModules.Of(m.Org), func(other *module) bool {
		return other.is(m.registry, m.namespace(), m.name) && other.provider == m.provider
	}) {
		return jsonapi.Taken("name").OfKind(jsonapi.KindNameTaken)
	}
	s.modules.Add(m)
	s.switchNoCode(m, in.NoCode)
	return nil
}

func (s *service) updateModule(c *kernel.Call, m *module) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[moduleInput](c, "registry-modules")
	if err != nil {
		return nil, err
	}
	in, next := data.Attributes, *m
	reconnected, err := s.reconnect(&next, in.Source)
	if err := jsonapi.FirstError(err, next.source.change(in.Source), s.changeTests(&next, in.Tests), checkNoCode(m, in.NoCode),
		s.ReplaceTagBindings(&next.bindings, data.Related)); err != nil {
		return nil, err
	}
	next.updatedAt = jsonapi.Now()
	retagged := reconnected || m.source.mechanism() != byTag || m.source.tagPrefix != next.source.tagPrefix
	if *m = next; retagged && m.source.mechanism() == byTag {
		s.publishAllTags(m)
	}
	s.switchNoCode(m, in.NoCode)
	return jsonapi.One(s.renderModule(m)), nil
}

// deleteModulesByName deletes a module for all its providers.
func (s *service) deleteModulesByName(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	named := lists.Filter(s.orgModules.Of(org), func(m *module) bool { return m.isAt(c) })
	if len(named) == 0 && c.PathValue("registry") == "" {
		// The deprecated path has no other way to name a public module.
		named = lists.Filter(s.orgModules.Of(org), func(m *module) bool { return strings.EqualFold(m.name, c.PathValue("name")) })
	}
	if len(named) == 0 {
		return nil, jsonapi.ErrNotFound
	}
	for _, m := range named {
		s.modules.Remove(m)
	}
	return jsonapi.NoContent(), nil
}

func (s *service) moduleStatus(m *module) string {
	versions := s.versionsOfModule.Of(m)
	switch {
	case m.registry == public && m.settled, slices.ContainsFunc(versions, (*moduleVersion).usable):
		return "setup_complete"
	case len(versions) == 0 && m.settled && m.source.mechanism() == byTag:
		return "no_version_tags"
	case len(versions) > 0 && !slices.ContainsFunc(versions, func(v *moduleVersion) bool { return v.failure == "" }):
		return "setup_failed"
	}
	return "pending"
}

func (s *service) renderModule(m *module) jsonapi.Resource {
	type versionStatus struct {
		Version string `json:"version"`
		Status  string `json:"status"`
		Error   string `json:"error,omitempty"`
	}
	statuses := lists.Map(newestFirst(s.versionsOfModule.Of(m)), func(v *moduleVersion) versionStatus {
		return versionStatus{v.number, v.status, v.failure}
	})
	noCode := s.noCodeOfModule.Of(m)
	return jsonapi.Resource{
		ID: m.ID, Type: "registry-modules", Links: jsonapi.SelfLink(m.path("registry-modules") + "/" + m.provider),
		Relationships: jsonapi.Relationships{
			"organization": jsonapi.ToOne("organizations", m.Org.Name), "no-code-modules": jsonapi.ToMany("no-code-modules", noCode),
		},
		Attributes: jsonapi.Encode(struct {
			entryAttributes
			Provider    string          `json:"provider"`
			Status      string          `json:"status"`
			Versions    []versionStatus `json:"version-statuses"`
			NoCode      bool            `json:"no-code"`
			Mechanism   string          `json:"publishing-mechanism"`
			Source      json.RawMessage `json:"vcs-repo,omitempty"`
			Tests       json.RawMessage `json:"test-config,omitempty"`
			Permissions json.RawMessage `json:"permissions"`
		}{
			m.attributes(), m.provider, s.moduleStatus(m), statuses, slices.ContainsFunc(noCode, func(n *noCodeModule) bool { return n.enabled }),
			m.source.mechanism(), s.renderSource(m.source), s.renderTests(m.tests), s.RenderPermissions(modulePermissions, m),
		}),
	}
}
