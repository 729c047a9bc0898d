package core

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/rights"
)

const maxTagBindings = 10

var (
	bindingForm    = regexp.MustCompile(`^[\pL\pN _.=+@:-]*$`)
	reservedTagKey = regexp.MustCompile(`(?i)^hcp?:`)
)

type tagBinding struct {
	kernel.Record
	name, value string
	// inheritedFrom is set on a project's binding as seen from a workspace.
	inheritedFrom *Project
}

type bindingInput struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

func (s *Service) registerTags() {
	ofWorkspace := func(c *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
		next := w.bindings
		if err := s.editBindings(c, &next); err != nil {
			return nil, err
		}
		if err := w.Project.checkOverrides(next); err != nil && c.Method != http.MethodGet {
			return nil, err
		}
		w.bindings = next
		return bindingsReply(c, s.ownBindings(w)), nil
	}
	ofProject := func(c *kernel.Call, p *Project) (*jsonapi.Reply, error) {
		if err := s.editBindings(c, &p.bindings); err != nil {
			return nil, err
		}
		return bindingsReply(c, p.bindings), nil
	}
	for _, pattern := range []string{
		"GET %s/{id}/tag-bindings", "PATCH %s/{id}/tag-bindings",
		"GET %s/{id}/relationships/tag-bindings", "POST %s/{id}/relationships/tag-bindings", "PATCH %s/{id}/relationships/tag-bindings",
	} {
		onWorkspace, onProject := rights.AdminWorkspace, rights.UpdateProject
		if strings.HasPrefix(pattern, http.MethodGet) {
			onWorkspace, onProject = rights.ReadRuns, rights.ReadProject
		}
		s.Route(fmt.Sprintf(pattern, "workspaces"), onWorkspace, kernel.With(s.FindWorkspace, ofWorkspace))
		s.Route(fmt.Sprintf(pattern, "projects"), onProject, kernel.With(kernel.ByID(&s.Projects), ofProject))
	}
	s.Route("GET workspaces/{id}/effective-tag-bindings", rights.ReadRuns,
		kernel.With(s.FindWorkspace, func(_ *kernel.Call, w *Workspace) (*jsonapi.Reply, error) {
			return jsonapi.Unpaged(s.effectiveBindings(w), renderEffectiveBinding), nil
		}))
	s.Route("GET projects/{id}/effective-tag-bindings", rights.ReadProject,
		kernel.With(kernel.ByID(&s.Projects), func(_ *kernel.Call, p *Project) (*jsonapi.Reply, error) {
			return jsonapi.Unpaged(p.bindings, renderEffectiveBinding), nil
		}))
	s.registerFlatTags()
}

func onRelationship(c *kernel.Call) bool { return strings.Contains(c.Pattern, "/relationships/") }

func bindingsReply(c *kernel.Call, bindings []tagBinding) *jsonapi.Reply {
	if c.Method != http.MethodGet && onRelationship(c) {
		return jsonapi.NoContent()
	}
	return jsonapi.Unpaged(bindings, renderBinding)
}

// editBindings adds and updates, except that a PATCH of the relationship replaces. A GET changes nothing.
func (s *Service) editBindings(c *kernel.Call, bindings *[]tagBinding) error {
	if c.Method == http.MethodGet {
		return nil
	}
	items, err := kernel.DecodeMany[bindingInput](c, "tag-bindings")
	if err != nil {
		return err
	}
	base := *bindings
	if c.Method == http.MethodPatch && onRelationship(c) {
		base = nil
	}
	return s.mergeBindings(bindings, base, items)
}

func (s *Service) replaceLinkedBindings(bindings *[]tagBinding, l jsonapi.Linkages) error {
	items, err := jsonapi.LinkedMany[bindingInput](l, "tag-bindings", "tag-bindings")
	if err != nil || !l.Has("tag-bindings") {
		return err
	}
	return s.mergeBindings(bindings, nil, items)
}

func (s *Service) mergeBindings(target *[]tagBinding, base []tagBinding, items []jsonapi.Payload[bindingInput]) error {
	merged := slices.Clone(base)
	for _, item := range items {
		key, value := item.Attributes.Key, item.Attributes.Value
		if s.Quirks.LowercaseTagBindings {
			key, value = strings.ToLower(key), strings.ToLower(value)
		}
		if err := jsonapi.FirstError(jsonapi.CheckPresent("key", key), jsonapi.CheckLength("key", key, 128),
			jsonapi.CheckLength("value", value, 256)); err != nil {
			return err
		}
		if !IsTagText(key + value) {
			return jsonapi.Invalid("tag-bindings", "Tag keys and values can only include letters, numbers, spaces and _ . = + - @ :")
		}
		if reservedTagKey.MatchString(key) {
			return jsonapi.Invalid("tag-bindings", "Tag keys cannot start with a reserved prefix")
		}
		if i := bindingIndex(merged, key); i >= 0 {
			merged[i].value = value
		} else {
			merged = append(merged, tagBinding{Record: kernel.NewRecord("tb"), name: key, value: value})
		}
	}
	if len(merged) > maxTagBindings {
		return jsonapi.Invalid("tag-bindings", "Tag bindings cannot number more than 10")
	}
	*target = merged
	return nil
}

// checkOverrides refuses a workspace's binding for a key that it inherits and may not override.
func (p *Project) checkOverrides(own []tagBinding) error {
	for _, b := range own {
		if p.ForbidsOverride != nil && p.ForbidsOverride(b.name) && bindingIndex(p.bindings, b.name) >= 0 {
			return jsonapi.Invalid("tag-bindings", "Tag key "+b.name+" is reserved, and its inherited value cannot be overridden")
		}
	}
	return nil
}

// IsTagText reports whether a tag's key or value has only the characters that are allowed.
func IsTagText(text string) bool { return bindingForm.MatchString(text) }

func bindingIndex(bindings []tagBinding, key string) int {
	return slices.IndexFunc(bindings, func(b tagBinding) bool { return b.name == key })
}

func (s *Service) ownBindings(w *Workspace) []tagBinding {
	bindings := slices.Clone(w.bindings)
	if s.Quirks.MirrorFlatTags {
		for _, name := range w.flatTags {
			if bindingIndex(bindings, name) < 0 {
				record := kernel.Record{ID: "tb-" + w.Org.flatTagID(name)[len("tag-"):], CreatedAt: w.CreatedAt}
				bindings = append(bindings, tagBinding{Record: record, name: name})
			}
		}
	}
	return bindings
}

// effectiveBindings lists an inherited binding even where the workspace overrides its key.
func (s *Service) effectiveBindings(w *Workspace) []tagBinding {
	bindings := s.ownBindings(w)
	for _, b := range w.Project.bindings {
		b.inheritedFrom = w.Project
		bindings = append(bindings, b)
	}
	return bindings
}

func checkTagInclude(c *kernel.Call, wanted map[string]bool) error {
	if wanted["effective_tag_bindings"] && c.Quirks.RefuseTagInclude {
		return jsonapi.InvalidInclude("effective_tag_bindings")
	}
	return nil
}

// tagFilter holds conditions that must all be met. An empty value matches any.
type tagFilter []bindingInput

func tagFilterOf(c *kernel.Call) tagFilter {
	var conditions tagFilter
	for name := range c.Query {
		if prefix, ok := strings.CutSuffix(name, "[key]"); ok && strings.HasPrefix(name, "filter[tagged][") {
			conditions = append(conditions, bindingInput{c.Query.Get(name), c.Query.Get(prefix + "[value]")})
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

func renderBinding(b tagBinding) jsonapi.Resource {
	return jsonapi.Resource{ID: b.ID, Type: "tag-bindings", Attributes: jsonapi.Encode(struct {
		bindingInput
		CreatedAt jsonapi.Timestamp `json:"created-at"`
	}{bindingInput{b.name, b.value}, b.CreatedAt})}
}

func renderEffectiveBinding(b tagBinding) jsonapi.Resource {
	r := jsonapi.Resource{ID: b.ID, Type: "effective-tag-bindings", Attributes: jsonapi.Encode(bindingInput{b.name, b.value})}
	if b.inheritedFrom != nil {
		r.Links = jsonapi.Links{"inherited-from": jsonapi.APIPrefix + "/projects/" + b.inheritedFrom.ID}
		r.Relationships = jsonapi.Relationships{"inherited-from": jsonapi.ToOne("projects", b.inheritedFrom.ID)}
	}
	return r
}
