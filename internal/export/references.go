package export

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"golang.org/x/text/unicode/norm"
)

// reference is what stands for an ID.
type reference struct {
	target    *object
	attribute string
	isLookup  bool
}

func (r reference) String() string {
	if r.isLookup {
		return "data." + r.target.kind.dataSourceType() + "." + r.target.label + "." + r.attribute
	}
	return r.target.address() + "." + r.attribute
}

func (k *kind) dataSourceType() string { return typePrefix + cmp.Or(dataSourceTypes[k.name], k.name) }

// holdsIDs goes by the argument's name, so that a description or a variable's value stays text whatever it looks like.
func holdsIDs(argument string) bool {
	return argument != "sso_team_id" && argument != "owners_team_saml_role_id" &&
		(strings.HasSuffix(argument, "_id") || strings.HasSuffix(argument, "_ids") || argument == "registry_module")
}

func idsIn(arguments attributes) (ids []string) {
	for name, value := range arguments {
		if value.Type().Is(tftypes.Object{}) {
			ids = append(ids, idsIn(attributesOf(value))...)
		} else if holdsIDs(name) {
			for _, element := range append([]tftypes.Value{value}, elementsOf(value)...) {
				if id := textOf(element); id != "" {
					ids = append(ids, id)
				}
			}
		}
	}
	slices.Sort(ids)
	return ids
}

// resolveReferences fills in each object's references, and returns the objects that have to be looked up.
// An ID stays as it is where its object is neither exported nor can be found by name.
func resolveReferences(ctx context.Context, s *survey, objects []*object) ([]*object, error) {
	// Only one kind can close a cycle, and it can tell once all other references are known.
	closers := slices.DeleteFunc(slices.Clone(objects), func(o *object) bool { return !o.kind.closesCycles })
	slices.SortFunc(closers, func(a, b *object) int { return strings.Compare(a.name, b.name) })
	others := slices.DeleteFunc(slices.Clone(objects), func(o *object) bool { return o.kind.closesCycles })

	lookups, findable := map[*object]bool{}, map[*kind]map[*object]bool{}
	for _, o := range append(others, closers...) {
		o.references = map[string]reference{}
		for _, id := range idsIn(o.arguments) {
			target, err := s.behind(ctx, id)
			if err != nil {
				return nil, err
			}
			if target == nil {
				continue
			}
			isLookup := !target.exported || o.kind.closesCycles && target.dependsOn(o, map[*object]bool{})
			if isLookup && findable[target.kind] == nil {
				findable[target.kind] = findableByName(s.found[target.kind].objects)
			}
			if !isLookup || findable[target.kind][target] {
				o.references[id] = reference{target, target.ids[id], isLookup}
				lookups[target] = lookups[target] || isLookup
			}
		}
	}
	maps.DeleteFunc(lookups, func(_ *object, isLookup bool) bool { return !isLookup })
	return slices.Collect(maps.Keys(lookups)), nil
}

// behind returns the object that has an ID, or nil.
func (s *survey) behind(ctx context.Context, id string) (*object, error) {
	for _, k := range kinds {
		if s.byID[id] == nil && slices.ContainsFunc(k.idPrefixes, func(prefix string) bool { return strings.HasPrefix(id, prefix) }) {
			if _, err := s.visible(ctx, k.name); err != nil {
				return nil, fmt.Errorf("looking for the name of %s: %w", id, err)
			}
		}
	}
	return s.byID[id], nil
}

func (o *object) dependsOn(other *object, visited map[*object]bool) bool {
	if o == other || visited[o] {
		return o == other
	}
	visited[o] = true
	for _, r := range o.references {
		if !r.isLookup && r.target.dependsOn(other, visited) {
			return true
		}
	}
	return false
}

// findableByName leaves out a name that two objects share, and one that a CLI would alter: it turns all text into NFC.
func findableByName(objects []*object) map[*object]bool {
	keyOf := func(o *object) string { return strings.ToLower(fmt.Sprint(o.lookup)) }
	bearers := map[string]int{}
	for _, o := range objects {
		bearers[keyOf(o)]++
	}
	findable := map[*object]bool{}
	for _, o := range objects {
		findable[o] = o.lookup != nil && bearers[keyOf(o)] == 1 && norm.NFC.IsNormalString(o.name)
	}
	return findable
}
