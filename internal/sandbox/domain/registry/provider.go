package registry

import (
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
	providersPath = "organizations/{org}/registry-providers"
	providerPath  = providersPath + "/{registry}/{namespace}/{name}"
)

var providerPermissions = kernel.NewPermissions(map[string]rights.Set{"delete": rights.ManageProviders})

type provider struct{ entry }

func (s *service) registerProviders() {
	s.orgProviders = kernel.Children(&s.Organizations, &s.providers, (*provider).Organization)

	s.Route("GET "+providersPath, rights.Member, kernel.With(s.FindOrganization, s.listProviders))
	s.Route("POST "+providersPath, rights.ManageProviders, kernel.With(s.FindOrganization, s.createProvider))
	s.Route("PATCH "+providerPath, rights.ManageProviders, kernel.With(s.findProvider, s.updateProvider))
	s.Route("DELETE "+providerPath, rights.ManageProviders, kernel.With(s.findProvider, s.providers.ServeDelete))
	for _, path := range []string{providerPath, "registry-providers/{id}"} {
		s.Route("GET "+path, rights.Member, kernel.With(s.findProvider, func(c *kernel.Call, p *provider) (*jsonapi.Reply, error) {
			included, err := s.includedWithProviders(c, p)
			return jsonapi.One(s.renderProvider(p), included...), err
		}))
	}
	s.Route("GET registry-providers/{id}/tag-bindings", rights.Member,
		kernel.With(s.findProvider, func(_ *kernel.Call, p *provider) (*jsonapi.Reply, error) { return p.bindings.Reply(), nil }))
}

// findProvider serves both the paths that give an ID and those that give an address.
func (s *service) findProvider(c *kernel.Call) *provider {
	if org := s.FindOrganization(c); org != nil {
		return lists.First(s.orgProviders.Of(org), func(p *provider) bool { return p.isAt(c) })
	}
	return s.providers.Get(c.PathValue("id"))
}

// providerPage is a page of a list of providers or of their parts. Unlike other lists, an empty one has no pages.
func providerPage[T any](c *kernel.Call, objects []T, render func(T) jsonapi.Resource) ([]T, *jsonapi.ListDocument, error) {
	page, doc, err := kernel.Paginate(c, objects)
	if err != nil {
		return nil, &jsonapi.ListDocument{}, err
	}
	if len(objects) == 0 {
		doc.Meta.Pagination.TotalPages = new(0)
	}
	doc.Data = lists.Map(page, render)
	return page, doc, nil
}

func (s *service) listProviders(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	listed := lists.Filter(s.orgProviders.Of(org), func(p *provider) bool { return p.passesFilters(c) })
	page, doc, err := providerPage(c, listed, s.renderProvider)
	if err != nil {
		return nil, err
	}
	doc.Included, err = s.includedWithProviders(c, page...)
	return doc.Reply(), err
}

func (s *service) includedWithProviders(c *kernel.Call, providers ...*provider) (included []jsonapi.Resource, err error) {
	wanted, err := c.Includes("registry_provider_versions")
	if wanted["registry_provider_versions"] {
		for _, p := range providers {
			included = append(included, lists.Map(s.versionsOfProvider.Of(p), s.renderProviderVersion)...)
		}
	}
	return included, err
}

func (s *service) createProvider(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[entryInput](c, "registry-providers")
	p := &provider{newEntry("prov", org, data.Attributes)}
	switch err = jsonapi.FirstError(err, p.check()); {
	case err != nil:
		return nil, err
	case !strings.EqualFold(data.Attributes.Namespace, p.namespace()):
		return nil, jsonapi.Invalid("namespace", "Namespace must be the organization's name for a private provider")
	case slices.ContainsFunc(s.orgProviders.Of(org), func(other *provider) bool { return other.is(p.registry, p.namespace(), p.name) }):
		return nil, jsonapi.Taken("name").OfKind(jsonapi.KindNameTaken)
	}
	s.providers.Add(p)
	return jsonapi.Created(s.renderProvider(p)), nil
}

// untyped is accepted where go-tfe sends a resource without a type.
const untyped = ""

func (s *service) updateProvider(c *kernel.Call, p *provider) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[struct{}](c, "registry-providers", untyped)
	if err == nil {
		err = s.ReplaceTagBindings(&p.bindings, data.Related)
	}
	return jsonapi.One(s.renderProvider(p)), err
}

func (s *service) renderProvider(p *provider) jsonapi.Resource {
	r := jsonapi.Resource{
		ID: p.ID, Type: "registry-providers", Links: jsonapi.SelfLink(p.path("registry-providers")),
		Relationships: jsonapi.Relationships{"organization": jsonapi.ToOne("organizations", p.Org.Name)},
		Attributes: jsonapi.Encode(struct {
			entryAttributes
			Permissions json.RawMessage `json:"permissions"`
		}{p.attributes(), s.RenderPermissions(providerPermissions, p)}),
	}
	if p.registry == private {
		r.Relationships["registry-provider-versions"] = jsonapi.ToMany("registry-provider-versions", s.versionsOfProvider.Of(p))
	}
	return r
}
