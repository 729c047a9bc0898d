package registry

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

type noCodeModule struct {
	kernel.Record
	module  *module
	enabled bool
	// pin is empty if the module had no usable version to default to.
	pin     string
	options []variableOptions
}

func (n *noCodeModule) Scope() rights.Scope { return n.module.Scope() }

type noCodeInput struct {
	Enabled jsonapi.Field[bool]   `json:"enabled"`
	Pin     jsonapi.Field[string] `json:"version-pin"`
}

// variableOptions are the values to which a variable is limited.
type variableOptions struct {
	id     string
	Name   string            `json:"variable-name"`
	Type   string            `json:"variable-type"`
	Values []json.RawMessage `json:"options"`
}

func (o variableOptions) Key() string { return o.id }

func (s *service) registerNoCodeModules() {
	s.noCodeOfModule = kernel.Children(&s.modules, &s.noCodeModules, func(n *noCodeModule) *module { return n.module })
	s.moduleVersions.OnDelete(func(v *moduleVersion) {
		for _, n := range s.noCodeOfModule.Of(v.module) {
			if n.pin == v.number {
				n.pin = s.defaultPin(v.module)
			}
		}
	})

	find := kernel.ByID(&s.noCodeModules)
	s.manageModules("POST organizations/{org}/no-code-modules", kernel.With(s.FindOrganization, s.createNoCodeModule))
	s.manageModules("PATCH no-code-modules/{id}", kernel.With(find, func(c *kernel.Call, n *noCodeModule) (*jsonapi.Reply, error) {
		next, err := s.changedNoCodeModule(c, n.module.Org, *n)
		if err != nil {
			return nil, err
		}
		s.noCodeModules.Update(n, func() { *n = next })
		return jsonapi.One(renderNoCodeModule(n)), nil
	}))
	s.manageModules("DELETE no-code-modules/{id}", kernel.With(find, s.noCodeModules.ServeDelete))
	s.Route("GET no-code-modules/{id}", rights.Member, kernel.With(find, readNoCodeModule))
	s.Route("GET no-code-modules/{id}/versions/{version}/module-variables", rights.Member, kernel.With(find, s.listModuleVariables))
}

func offersNoCode(org *core.Organization) bool { return org.Entitled("no-code-modules") }

// checkNoCode judges a module's own no-code attribute, which is the older way to enable it.
func checkNoCode(m *module, enabled jsonapi.Field[bool]) error {
	if enabled.Value && !offersNoCode(m.Org) {
		return jsonapi.Invalid("no-code", "No code modules are not available on the organization's plan")
	}
	return nil
}

func (s *service) switchNoCode(m *module, enabled jsonapi.Field[bool]) {
	if enabled.Value && len(s.noCodeOfModule.Of(m)) == 0 {
		s.noCodeModules.Add(&noCodeModule{Record: kernel.NewRecord("nocode"), module: m, pin: s.defaultPin(m)})
	}
	for _, n := range s.noCodeOfModule.Of(m) {
		enabled.Update(&n.enabled)
	}
}

func (s *service) defaultPin(m *module) string {
	if v := s.latestVersion(m); v != nil {
		return v.number
	}
	return ""
}

func (s *service) createNoCodeModule(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	n, err := s.changedNoCodeModule(c, org, noCodeModule{Record: kernel.NewRecord("nocode"), enabled: true})
	if err != nil {
		return nil, err
	}
	s.noCodeModules.Add(&n)
	return jsonapi.One(renderNoCodeModule(&n)), nil
}

func (s *service) changedNoCodeModule(c *kernel.Call, org *core.Organization, n noCodeModule) (noCodeModule, error) {
	if !offersNoCode(org) {
		return n, jsonapi.ErrNotFound
	}
	data, err := kernel.DecodeOne[noCodeInput](c, "no-code-modules")
	if err != nil {
		return n, err
	}
	target, err := data.Related.Linked("registry-module")
	switch m := s.modules.Get(target.ID); {
	case err != nil:
		return n, err
	case target.ID == "" && n.module == nil:
		return n, jsonapi.CheckPresent("registry-module", "")
	case target.ID == "":
	case m == nil || m.Org != org:
		return n, jsonapi.ErrNotFound
	case m != n.module:
		// The documentation has the type in the singular, and clients send the plural.
		n.module, n.pin, err = m, s.defaultPin(m), jsonapi.CheckType(target.Type, "registry-modules", "registry-module")
	}
	data.Attributes.Enabled.Update(&n.enabled)
	data.Attributes.Pin.Update(&n.pin)
	err = jsonapi.FirstError(err, s.checkPin(&n), n.replaceOptions(data.Related))
	return n, err
}

func (s *service) checkPin(n *noCodeModule) error {
	switch {
	case n.pin == "":
		return nil
	case n.module.registry == private && s.versionNumbered(n.module, n.pin) == nil:
		return jsonapi.Invalid("version-pin", "Version pin is not a version of the module")
	}
	return checkForm("version-pin", n.pin, semverForm)
}

func (n *noCodeModule) replaceOptions(l jsonapi.Linkages) error {
	items, err := jsonapi.LinkedMany[variableOptions](l, "variable-options", "variable-options")
	if err != nil || !l.Has("variable-options") {
		return err
	}
	var all []variableOptions
	for _, item := range items {
		o := item.Attributes
		o.id, o.Values = cmp.Or(item.ID, kernel.NewID("ncvaropt")), lists.OrEmpty(o.Values)
		switch err := jsonapi.FirstError(jsonapi.CheckPresent("variable-name", o.Name), jsonapi.CheckPresent("variable-type", o.Type)); {
		case err != nil:
			return err
		case item.ID != "" && !slices.ContainsFunc(n.options, func(old variableOptions) bool { return old.id == item.ID }):
			return jsonapi.ErrNotFound
		case slices.ContainsFunc(all, func(other variableOptions) bool { return other.Name == o.Name || other.id == o.id }):
			return jsonapi.Taken("variable-name")
		}
		all = append(all, o)
	}
	n.options = all
	return nil
}

func readNoCodeModule(c *kernel.Call, n *noCodeModule) (*jsonapi.Reply, error) {
	wanted, err := c.Includes("variable_options")
	if !wanted["variable_options"] {
		return jsonapi.One(renderNoCodeModule(n)), err
	}
	return jsonapi.One(renderNoCodeModule(n), lists.Map(n.options, func(o variableOptions) jsonapi.Resource {
		return jsonapi.Resource{
			ID: o.id, Type: "variable-options", Attributes: jsonapi.Encode(o),
			Relationships: jsonapi.Relationships{"no-code-allowed-module": jsonapi.ToOne("no-code-allowed-modules", n.ID)},
		}
	})...), nil
}

func (s *service) listModuleVariables(c *kernel.Call, n *noCodeModule) (*jsonapi.Reply, error) {
	v := s.versionNumbered(n.module, c.PathValue("version"))
	if v == nil || !v.usable() {
		return nil, jsonapi.ErrNotFound
	}
	return jsonapi.Unpaged(v.contents.Inputs, func(in engine.ModuleInput) jsonapi.Resource {
		values := []json.RawMessage{}
		if i := slices.IndexFunc(n.options, func(o variableOptions) bool { return o.Name == in.Name }); i >= 0 {
			values = n.options[i].Values
		}
		return jsonapi.Resource{ID: v.ID + "-" + in.Name, Type: "registry-module-variables", Attributes: jsonapi.Encode(struct {
			engine.ModuleInput
			Options []json.RawMessage `json:"options"`
		}{in, values})}
	}), nil
}

func renderNoCodeModule(n *noCodeModule) jsonapi.Resource {
	return jsonapi.Resource{
		ID: n.ID, Type: "no-code-modules", Links: jsonapi.SelfLink("/no-code-modules/" + n.ID),
		Attributes: jsonapi.Encode(struct {
			Enabled bool    `json:"enabled"`
			Pin     *string `json:"version-pin"`
		}{n.enabled, jsonapi.Nullable(n.pin)}),
		Relationships: jsonapi.Relationships{
			"organization":     jsonapi.ToOne("organizations", n.module.Org.Name),
			"registry-module":  jsonapi.ToOne("registry-modules", n.module.ID),
			"variable-options": jsonapi.ToMany("variable-options", n.options),
		},
	}
}
