// Package reservedtag serves the tag keys that an organization reserves.
package reservedtag

import (
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

type reservedKey struct {
	kernel.Record
	core.Owned
	name             string
	disableOverrides bool
	updatedAt        jsonapi.Timestamp
}

type reservedKeys struct {
	*core.Service
	table kernel.Table[reservedKey]
	inOrg *kernel.Index[*core.Organization, reservedKey]
}

// Register adds reserved tag keys.
func Register(base *core.Service) {
	s := &reservedKeys{Service: base}
	s.inOrg = kernel.Children(&s.Organizations, &s.table, (*reservedKey).Organization)
	s.Projects.OnAdd(func(p *core.Project) {
		p.ForbidsOverride = func(key string) bool {
			return slices.ContainsFunc(s.inOrg.Of(p.Org), func(k *reservedKey) bool { return k.disableOverrides && k.name == key })
		}
	})

	s.Route("GET organizations/{org}/reserved-tag-keys", rights.Member,
		kernel.With(s.FindOrganization, func(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
			return kernel.Paged(c, s.inOrg.Of(org), render)
		}))
	s.Route("POST organizations/{org}/reserved-tag-keys", rights.Own, kernel.With(s.FindOrganization, s.create))
	// The documentation gives the first path, and go-tfe uses the second.
	for _, path := range []string{"reserved-tags/{id}", "reserved-tag-keys/{id}"} {
		s.Route("PATCH "+path, rights.Own, kernel.With(kernel.ByID(&s.table), s.update))
		s.Route("DELETE "+path, rights.Own, kernel.With(kernel.ByID(&s.table), s.table.ServeDelete))
	}
}

func (s *reservedKeys) create(c *kernel.Call, org *core.Organization) (*jsonapi.Reply, error) {
	k := &reservedKey{Record: kernel.NewRecord("rtk"), Owned: core.Owned{Org: org}}
	if err := s.change(c, k); err != nil {
		return nil, err
	}
	s.table.Add(k)
	return jsonapi.Created(render(k)), nil
}

func (s *reservedKeys) update(c *kernel.Call, k *reservedKey) (*jsonapi.Reply, error) {
	err := s.change(c, k)
	return jsonapi.One(render(k)), err
}

func (s *reservedKeys) change(c *kernel.Call, k *reservedKey) error {
	data, err := kernel.DecodeOne[struct {
		Key              jsonapi.Field[string] `json:"key"`
		DisableOverrides jsonapi.Field[bool]   `json:"disable-overrides"`
	}](c, "reserved-tag-keys")
	next := *k
	data.Attributes.Key.Update(&next.name)
	data.Attributes.DisableOverrides.Update(&next.disableOverrides)
	switch err = jsonapi.FirstError(err, jsonapi.CheckPresent("key", next.name), jsonapi.CheckLength("key", next.name, 128)); {
	case err != nil:
		return err
	case !core.IsTagText(next.name):
		return jsonapi.Invalid("key", "Key is invalid")
	case slices.ContainsFunc(s.inOrg.Of(k.Org), func(other *reservedKey) bool { return other != k && other.name == next.name }):
		return jsonapi.Taken("key")
	}
	next.updatedAt = jsonapi.Now()
	*k = next
	return nil
}

func render(k *reservedKey) jsonapi.Resource {
	return jsonapi.Resource{ID: k.ID, Type: "reserved-tag-keys", Attributes: jsonapi.Encode(struct {
		Key              string            `json:"key"`
		DisableOverrides bool              `json:"disable-overrides"`
		CreatedAt        jsonapi.Timestamp `json:"created-at"`
		UpdatedAt        jsonapi.Timestamp `json:"updated-at"`
	}{k.name, k.disableOverrides, k.CreatedAt, k.updatedAt})}
}
