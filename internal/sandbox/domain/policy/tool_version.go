package policy

import (
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/core"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/engine"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

// toolVersion is a release of Sentinel or OPA that the site's administrator has listed. Nothing is downloaded from its URL.
type toolVersion struct {
	kernel.Record
	toolAttributes
}

type toolAttributes struct {
	Version          string  `json:"version"`
	URL              string  `json:"url"`
	SHA              string  `json:"sha"`
	Official         bool    `json:"official"`
	Enabled          bool    `json:"enabled"`
	Beta             bool    `json:"beta"`
	Deprecated       bool    `json:"deprecated"`
	DeprecatedReason *string `json:"deprecated-reason"`
}

// Scope is empty, since the list is the whole site's.
func (toolVersion) Scope() rights.Scope { return rights.Scope{} }

type toolVersions struct {
	*core.Service
	kind  string
	table kernel.Table[toolVersion]
}

func registerToolVersions(base *core.Service) {
	for _, tool := range []string{engine.Sentinel, engine.OPA} {
		s := &toolVersions{Service: base, kind: tool + "-versions"}
		find := kernel.ByID(&s.table)
		s.route("GET", "", func(c *kernel.Call) (*jsonapi.Reply, error) { return kernel.Paged(c, s.table.All(), s.render) })
		s.route("POST", "", s.create)
		s.route("GET", "/{id}", kernel.Show(find, s.render))
		s.route("DELETE", "/{id}", kernel.With(find, s.table.ServeDelete))
		s.table.VetoDelete(func(v *toolVersion) error {
			if v.Official {
				return jsonapi.Unprocessable("An official version cannot be deleted")
			}
			return nil
		})
	}
}

// route serves only the site's administrator, who is the owner of the first organizations.
func (s *toolVersions) route(method, path string, handle kernel.Handler) {
	s.Route(method+" admin/"+s.kind+path, rights.AnyToken, func(c *kernel.Call) (*jsonapi.Reply, error) {
		if c.Caller.User != s.Owner {
			return nil, jsonapi.ErrDenied
		}
		return handle(c)
	}, kernel.UserOnly)
}

func (s *toolVersions) create(c *kernel.Call) (*jsonapi.Reply, error) {
	data, err := kernel.DecodeOne[struct {
		toolAttributes
		Enabled jsonapi.Field[bool] `json:"enabled"`
	}](c, s.kind)
	v := &toolVersion{kernel.NewRecord("tool"), data.Attributes.toolAttributes}
	v.Enabled = true
	data.Attributes.Enabled.Update(&v.Enabled)
	switch err = jsonapi.FirstError(err, jsonapi.CheckURL(v.URL), jsonapi.CheckPresent("sha", v.SHA)); {
	case err != nil:
		return nil, err
	case !toolVersionForm.MatchString(v.Version):
		return nil, jsonapi.Invalid("version", "Version must be an exact version")
	case slices.ContainsFunc(s.table.All(), func(o *toolVersion) bool { return o.Version == v.Version }):
		return nil, jsonapi.Taken("version")
	}
	s.table.Add(v)
	return jsonapi.Created(s.render(v)), nil
}

func (s *toolVersions) render(v *toolVersion) jsonapi.Resource {
	return jsonapi.Resource{ID: v.ID, Type: s.kind, Attributes: jsonapi.Encode(struct {
		toolAttributes
		CreatedAt jsonapi.Timestamp `json:"created-at"`
	}{v.toolAttributes, v.CreatedAt})}
}
