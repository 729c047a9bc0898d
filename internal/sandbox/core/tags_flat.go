package core

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

var flatTagForm = regexp.MustCompile(`^[a-z0-9]([a-z0-9:_-]{0,253}[a-z0-9])?$`)

type flatTagInput struct {
	Name string `json:"name"`
}

// flatTag is a name in an organization's pool of tags.
type flatTag struct {
	Owned
	name string
}

func (s *Service) registerFlatTags() {
	s.Route("GET workspaces/{id}/relationships/tags", rights.ReadRuns, kernel.With(s.FindWorkspace, s.listFlatTags))
	s.Route("POST workspaces/{id}/relationships/tags", rights.AdminWorkspace, kernel.With(s.FindWorkspace, s.editFlatTags))
	s.Route("DELETE workspaces/{id}/relationships/tags", rights.AdminWorkspace, kernel.With(s.FindWorkspace, s.editFlatTags))
	s.Route("GET organizations/{org}/tags", rights.Member, kernel.With(s.FindOrganization, s.listOrganizationTags))
	s.Route("DELETE organizations/{org}/tags", rights.ManageWorkspaces, kernel.With(s.FindOrganization, s.deleteOrganizationTags))
	s.Route("POST tags/{id}/relationships/workspaces", rights.Member, kernel.With(s.findFlatTag, s.tagWorkspaces))
}

func (s *Service) findFlatTag(c *kernel.Call) *flatTag {
	for _, org := range s.Organizations.All() {
		if name := org.flatTagNamed(c.PathValue("id")); name != "" {
			return &flatTag{Owned{org}, name}
		}
	}
	return nil
}

// flatTagNamed returns the name behind a tag's ID, or nothing.
func (org *Organization) flatTagNamed(id string) string {
	for name, known := range org.flatTagIDs {
		if known == id {
			return name
		}
	}
	return ""
}

// listOrganizationTags lists the tags that are on a workspace which the caller may read.
func (s *Service) listOrganizationTags(c *kernel.Call, org *Organization) (*jsonapi.Reply, error) {
	counts, excluded := map[string]int{}, []string(nil)
	for _, w := range s.ReadableWorkspaces(s.OrgWorkspaces.Of(org)) {
		for _, name := range s.flatTags(w) {
			counts[name]++
		}
		if w.ID == c.Query.Get("filter[exclude][taggable][id]") {
			excluded = s.flatTags(w)
		}
	}
	names := lists.Filter(slices.Sorted(maps.Keys(counts)), func(name string) bool {
		return kernel.ContainsFold(name, c.Query.Get("q")) && !slices.Contains(excluded, name)
	})
	return kernel.Paged(c, names, func(name string) jsonapi.Resource {
		r := org.renderFlatTag(name)
		r.Attributes = jsonapi.Encode(struct {
			Name  string `json:"name"`
			Count int    `json:"instance-count"`
		}{name, counts[name]})
		return r
	})
}

func (s *Service) deleteOrganizationTags(c *kernel.Call, org *Organization) (*jsonapi.Reply, error) {
	items, err := kernel.DecodeMany[struct{}](c, "tags")
	if err != nil {
		return nil, err
	}
	names := lists.Map(items, func(item jsonapi.Payload[struct{}]) string { return org.flatTagNamed(item.ID) })
	if slices.Contains(names, "") {
		return nil, jsonapi.ErrNotFound
	}
	for _, w := range s.OrgWorkspaces.Of(org) {
		w.untag(names)
	}
	for _, name := range names {
		delete(org.flatTagIDs, name)
	}
	return jsonapi.NoContent(), nil
}

func (s *Service) tagWorkspaces(c *kernel.Call, tag *flatTag) (*jsonapi.Reply, error) {
	workspaces, err := EditMembers(c, nil, "workspaces", tag.Org, &s.Workspaces)
	if err != nil {
		return nil, err
	}
	if len(kernel.Visible(c, rights.AdminWorkspace, workspaces)) < len(workspaces) {
		return nil, jsonapi.ErrDenied
	}
	for _, w := range workspaces {
		w.tag(tag.name)
	}
	return jsonapi.NoContent(), nil
}

func (w *Workspace) tag(names ...string) { w.flatTags = sortedSet(slices.Concat(w.flatTags, names)) }

func (w *Workspace) untag(names []string) {
	w.flatTags = lists.Filter(w.flatTags, func(name string) bool { return !slices.Contains(names, name) })
}

func (org *Organization) renderFlatTag(name string) jsonapi.Resource {
	return jsonapi.Resource{
		ID: org.flatTagID(name), Type: "tags", Attributes: jsonapi.Encode(flatTagInput{name}),
		Relationships: jsonapi.Relationships{"organization": jsonapi.ToOne("organizations", org.Name)},
	}
}

func (org *Organization) flatTagID(name string) string {
	if org.flatTagIDs[name] == "" {
		org.flatTagIDs[name] = kernel.NewID("tag")
	}
	return org.flatTagIDs[name]
}

func (s *Service) flatTags(w *Workspace) []string {
	names := slices.Clone(w.flatTags)
	if s.Quirks.MirrorFlatTags {
		for _, b := range w.bindings {
			if b.value == "" && !slices.Contains(names, b.name) {
				names = append(names, b.name)
			}
		}
	}
	return names
}

func (s *Service) listFlatTags(c *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
	names := lists.Filter(s.flatTags(w), func(name string) bool { return kernel.ContainsFold(name, c.Query.Get("name")) })
	return kernel.Paged(c, names, w.Org.renderFlatTag)
}

func (s *Service) editFlatTags(c *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
	items, err := kernel.DecodeMany[flatTagInput](c, "tags")
	if err != nil {
		return nil, err
	}
	names, err := s.flatTagNames(w.Org, items)
	if err != nil {
		return nil, err
	}
	if c.Method == http.MethodDelete {
		w.untag(names)
	} else {
		w.tag(names...)
	}
	return jsonapi.NoContent(), nil
}

// flatTagNames returns the stored spelling of tags that a request gives by name or by ID.
func (s *Service) flatTagNames(org *Organization, items []jsonapi.Payload[flatTagInput]) ([]string, error) {
	var names []string
	for _, item := range items {
		name := cmp.Or(org.flatTagNamed(item.ID), item.Attributes.Name)
		if !s.Dialect.UncheckedTags {
			if name = strings.ToLower(name); !flatTagForm.MatchString(name) {
				return nil, jsonapi.Invalid("name", "Tag name must be up to 255 letters, numbers, colons, hyphens or underscores, "+
					"and start and end with a letter or number")
			}
		}
		names = append(names, name)
	}
	return sortedSet(names), nil
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
