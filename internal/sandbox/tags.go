package sandbox

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

const maxTagBindings = 10

var (
	bindingForm    = regexp.MustCompile(`^[\pL\pN _.=+@:-]*$`)
	reservedTagKey = regexp.MustCompile(`(?i)^hcp?:`)
	flatTagForm    = regexp.MustCompile(`^[a-z0-9]([a-z0-9:_-]{0,253}[a-z0-9])?$`)
)

type tagBinding struct {
	record
	name, value string
	// inheritedFrom is set on a project's binding as seen from a workspace.
	inheritedFrom *project
}

type bindingInput struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

type flatTagInput struct {
	Name string `json:"name"`
}

func (s *Server) tagRoutes() {
	ofWorkspace := func(c *call, w *workspace) (*reply, error) {
		if err := s.editBindings(c, &w.bindings); err != nil {
			return nil, err
		}
		return bindingsReply(c, s.ownBindings(w)), nil
	}
	ofProject := func(c *call, p *project) (*reply, error) {
		if err := s.editBindings(c, &p.bindings); err != nil {
			return nil, err
		}
		return bindingsReply(c, p.bindings), nil
	}
	for _, pattern := range []string{
		"GET %s/{id}/tag-bindings", "PATCH %s/{id}/tag-bindings",
		"GET %s/{id}/relationships/tag-bindings", "POST %s/{id}/relationships/tag-bindings", "PATCH %s/{id}/relationships/tag-bindings",
	} {
		s.route(fmt.Sprintf(pattern, "workspaces"), with(s.findWorkspace, ofWorkspace), absentFromOTF)
		s.route(fmt.Sprintf(pattern, "projects"), with(byID(s.projects), ofProject), absentFromOTF)
	}
	s.route("GET workspaces/{id}/effective-tag-bindings", with(s.findWorkspace, func(_ *call, w *workspace) (*reply, error) {
		return unpaged(s.effectiveBindings(w), renderEffectiveBinding), nil
	}), absentFromOTF)
	s.route("GET projects/{id}/effective-tag-bindings", with(byID(s.projects), func(_ *call, p *project) (*reply, error) {
		return unpaged(p.bindings, renderEffectiveBinding), nil
	}), absentFromOTF)
	s.route("GET workspaces/{id}/relationships/tags", with(s.findWorkspace, s.listFlatTags))
	s.route("POST workspaces/{id}/relationships/tags", with(s.findWorkspace, s.editFlatTags))
	s.route("DELETE workspaces/{id}/relationships/tags", with(s.findWorkspace, s.editFlatTags))
}

func (c *call) onRelationship() bool { return strings.Contains(c.Pattern, "/relationships/") }

func bindingsReply(c *call, bindings []tagBinding) *reply {
	if c.Method != http.MethodGet && c.onRelationship() {
		return noContent()
	}
	return unpaged(bindings, renderBinding)
}

// editBindings adds and updates, except that a PATCH of the relationship replaces. A GET changes nothing.
func (s *Server) editBindings(c *call, bindings *[]tagBinding) error {
	if c.Method == http.MethodGet {
		return nil
	}
	items, err := decodeMany[bindingInput](c, "tag-bindings")
	if err != nil {
		return err
	}
	base := *bindings
	if c.Method == http.MethodPatch && c.onRelationship() {
		base = nil
	}
	return s.mergeBindings(bindings, base, items)
}

func (s *Server) replaceLinkedBindings(bindings *[]tagBinding, l linkages) error {
	items, err := linkedMany[bindingInput](l, "tag-bindings", "tag-bindings")
	if err != nil || !l.has("tag-bindings") {
		return err
	}
	return s.mergeBindings(bindings, nil, items)
}

func (s *Server) mergeBindings(target *[]tagBinding, base []tagBinding, items []payload[bindingInput]) error {
	merged := slices.Clone(base)
	for _, item := range items {
		key, value := item.Attributes.Key, item.Attributes.Value
		if s.quirks.LowercaseTagBindings {
			key, value = strings.ToLower(key), strings.ToLower(value)
		}
		if err := firstError(checkPresent("key", key), checkLength("key", key, 128), checkLength("value", value, 256)); err != nil {
			return err
		}
		if !bindingForm.MatchString(key + value) {
			return invalid("tag-bindings", "Tag keys and values can only include letters, numbers, spaces and _ . = + - @ :")
		}
		if reservedTagKey.MatchString(key) {
			return invalid("tag-bindings", "Tag keys cannot start with a reserved prefix")
		}
		if i := bindingIndex(merged, key); i >= 0 {
			merged[i].value = value
		} else {
			merged = append(merged, tagBinding{record: newRecord("tb"), name: key, value: value})
		}
	}
	if len(merged) > maxTagBindings {
		return invalid("tag-bindings", "Tag bindings cannot number more than 10")
	}
	*target = merged
	return nil
}

func bindingIndex(bindings []tagBinding, key string) int {
	return slices.IndexFunc(bindings, func(b tagBinding) bool { return b.name == key })
}

func (s *Server) ownBindings(w *workspace) []tagBinding {
	bindings := slices.Clone(w.bindings)
	if s.quirks.MirrorFlatTags {
		for _, name := range w.flatTags {
			if bindingIndex(bindings, name) < 0 {
				bindings = append(bindings, tagBinding{record: record{"tb-" + w.org.flatTagID(name)[len("tag-"):], w.createdAt}, name: name})
			}
		}
	}
	return bindings
}

// effectiveBindings lists an inherited binding even where the workspace overrides its key.
func (s *Server) effectiveBindings(w *workspace) []tagBinding {
	bindings := s.ownBindings(w)
	for _, b := range w.project.bindings {
		b.inheritedFrom = w.project
		bindings = append(bindings, b)
	}
	return bindings
}

func (c *call) checkTagInclude(wanted map[string]bool) error {
	if wanted["effective_tag_bindings"] && c.quirks.RefuseTagInclude {
		return invalidInclude("effective_tag_bindings")
	}
	return nil
}

// tagFilter holds conditions that must all be met. An empty value matches any.
type tagFilter []bindingInput

func (c *call) tagFilter() tagFilter {
	var conditions tagFilter
	for name := range c.query {
		if prefix, ok := strings.CutSuffix(name, "[key]"); ok && strings.HasPrefix(name, "filter[tagged][") {
			conditions = append(conditions, bindingInput{c.query.Get(name), c.query.Get(prefix + "[value]")})
		}
	}
	return conditions
}

func (f tagFilter) matches(bindings []tagBinding) bool {
	return !slices.ContainsFunc(f, func(want bindingInput) bool {
		i := bindingIndex(bindings, want.Key)
		return i < 0 || want.Value != "" && bindings[i].value != want.Value
	})
}

func renderBinding(b tagBinding) resource {
	return resource{ID: b.id, Type: "tag-bindings", Attributes: encode(struct {
		bindingInput
		CreatedAt timestamp `json:"created-at"`
	}{bindingInput{b.name, b.value}, b.createdAt})}
}

func renderEffectiveBinding(b tagBinding) resource {
	r := resource{ID: b.id, Type: "effective-tag-bindings", Attributes: encode(bindingInput{b.name, b.value})}
	if b.inheritedFrom != nil {
		r.Links = links{"inherited-from": apiPrefix + "/projects/" + b.inheritedFrom.id}
		r.Relationships = relationships{"inherited-from": toOne("projects", b.inheritedFrom.id)}
	}
	return r
}

func (org *organization) flatTagID(name string) string {
	if org.flatTagIDs[name] == "" {
		org.flatTagIDs[name] = newID("tag")
	}
	return org.flatTagIDs[name]
}

func (s *Server) flatTags(w *workspace) []string {
	names := slices.Clone(w.flatTags)
	if s.quirks.MirrorFlatTags {
		for _, b := range w.bindings {
			if b.value == "" && !slices.Contains(names, b.name) {
				names = append(names, b.name)
			}
		}
	}
	return names
}

func (s *Server) listFlatTags(c *call, w *workspace) (*reply, error) {
	names := filtered(s.flatTags(w), func(name string) bool { return containsFold(name, c.query.Get("name")) })
	return paged(c, names, func(name string) resource {
		return resource{
			ID: w.org.flatTagID(name), Type: "tags", Attributes: encode(flatTagInput{name}),
			Relationships: relationships{"organization": toOne("organizations", w.org.name)},
		}
	})
}

func (s *Server) editFlatTags(c *call, w *workspace) (*reply, error) {
	items, err := decodeMany[flatTagInput](c, "tags")
	if err != nil {
		return nil, err
	}
	names, err := s.flatTagNames(w.org, items)
	if err != nil {
		return nil, err
	}
	if c.Method == http.MethodDelete {
		w.flatTags = filtered(w.flatTags, func(name string) bool { return !slices.Contains(names, name) })
	} else {
		w.flatTags = sortedSet(slices.Concat(w.flatTags, names))
	}
	return noContent(), nil
}

// flatTagNames returns the stored spelling of tags that a request gives by name or by ID.
func (s *Server) flatTagNames(org *organization, items []payload[flatTagInput]) ([]string, error) {
	var names []string
	for _, item := range items {
		name := item.Attributes.Name
		if item.ID != "" {
			for known, id := range org.flatTagIDs {
				if id == item.ID {
					name = known
				}
			}
		}
		if !s.quirks.OTF {
			if name = strings.ToLower(name); !flatTagForm.MatchString(name) {
				return nil, invalid("name", "Tag name must be up to 255 letters, numbers, colons, hyphens or underscores, and start and end with a letter or number")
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
