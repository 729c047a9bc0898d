package compatibility_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var update = flag.Bool("update", false, "record additions to the schemas, and state of the resources that have none")

// surface describes each type, attribute and parameter by its path: first its type, then its traits.
type surface map[string][]string

func parseSurface(text string) surface {
	s := surface{}
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 1 {
			s[words[0]] = words[1:]
		}
	}
	return s
}

func (s surface) String() string {
	var text strings.Builder
	for _, path := range slices.Sorted(maps.Keys(s)) {
		fmt.Fprintln(&text, path, strings.Join(s[path], " "))
	}
	return text.String()
}

// byName groups the paths by type or function, so that a resource shares a file with its data source.
func (s surface) byName() map[string]surface {
	parts := map[string]surface{}
	for path, words := range s {
		_, name, _ := strings.Cut(path, "/")
		name, _, _ = strings.Cut(name, ".")
		if parts[name] == nil {
			parts[name] = surface{}
		}
		parts[name][path] = words
	}
	return parts
}

func (s surface) add(path, typeName string, traits map[string]bool) {
	maps.DeleteFunc(traits, func(_ string, has bool) bool { return !has })
	s[path] = append([]string{typeName}, slices.Sorted(maps.Keys(traits))...)
}

func nameOf(t tftypes.Type) string {
	return strings.ToLower(strings.NewReplacer("tftypes.", "", " ", "", `"`, "").Replace(t.String()))
}

func currentSurface(t *testing.T) surface {
	s := surface{}
	for kind, schemas := range acctest.SchemasByKind(t) {
		for name, schema := range schemas {
			if len(schema.Block.BlockTypes) > 0 {
				t.Errorf("%s has a block, which the snapshot cannot describe; use a nested attribute", name)
			}
			s.add(kind+"/"+name, "schema", nil)
			acctest.EachAttribute(kind+"/"+name, schema.Block.Attributes, func(path string, a *tfprotov6.SchemaAttribute) {
				typeName := nameOf(a.ValueType())
				if a.NestedType != nil {
					typeName = "nested-" + strings.ToLower(a.NestedType.Nesting.String())
				}
				s.add(path, typeName, map[string]bool{
					"required": a.Required, "optional": a.Optional, "computed": a.Computed, "sensitive": a.Sensitive, "write-only": a.WriteOnly,
				})
			})
		}
	}
	for name, identity := range acctest.IdentitySchemas(t) {
		s.add("identities/"+name, "schema", nil)
		for _, a := range identity.IdentityAttributes {
			s.add("identities/"+name+"."+a.Name, nameOf(a.Type), map[string]bool{"required": a.RequiredForImport, "optional": a.OptionalForImport})
		}
	}
	for name, function := range acctest.Schemas(t).Functions {
		s.add("functions/"+name, nameOf(function.Return.Type), nil)
		for i, p := range function.Parameters {
			s.add(fmt.Sprintf("functions/%s.%d", name, i), nameOf(p.Type), map[string]bool{"required": true, "nullable": p.AllowNullValue})
		}
		if p := function.VariadicParameter; p != nil {
			s.add("functions/"+name+".rest", nameOf(p.Type), map[string]bool{"optional": true, "nullable": p.AllowNullValue})
		}
	}
	return s
}

// breaks lists the differences that would break a configuration written for old.
func (s surface) breaks(old surface) (found []string) {
	for path, before := range old {
		now := s[path]
		gained := func(trait string) bool { return slices.Contains(now, trait) && !slices.Contains(before, trait) }
		lost := func(trait string) bool { return slices.Contains(before, trait) && !slices.Contains(now, trait) }
		switch {
		case now == nil:
			found = append(found, path+" was removed")
		case now[0] != before[0]:
			found = append(found, path+" changed from "+before[0]+" to "+now[0])
		case gained("required"):
			found = append(found, path+" became required")
		case lost("optional") || lost("required") && !gained("optional"):
			found = append(found, path+" can no longer be set")
		case lost("computed"):
			found = append(found, path+" no longer has a value when unset")
		case lost("nullable"):
			found = append(found, path+" no longer accepts null")
		case gained("sensitive") || lost("sensitive"):
			found = append(found, path+" changed in sensitivity, which breaks outputs or shows a secret")
		case gained("write-only") || lost("write-only"):
			found = append(found, path+" changed in whether it is write-only")
		}
	}
	for path, now := range s {
		if dot := strings.LastIndex(path, "."); old[path] == nil && dot > 0 && old[path[:dot]] != nil && slices.Contains(now, "required") {
			found = append(found, path+" is new and required")
		}
	}
	return slices.Sorted(slices.Values(found))
}

func TestSchemasOnlyGrow(t *testing.T) {
	t.Parallel()
	current, old := currentSurface(t), parseSurface(acctest.ReadFiles(t, "testdata/schemas/*.txt"))
	if found := current.breaks(old); len(found) > 0 {
		t.Fatalf("these changes break existing configurations:\n%s", strings.Join(found, "\n"))
	}
	if *update {
		for name, part := range current.byName() {
			acctest.Must(t, os.WriteFile("testdata/schemas/"+name+".txt", []byte(part.String()), 0o644))
		}
		return
	}
	for path, now := range current {
		if !slices.Equal(now, old[path]) {
			t.Errorf("%s is not guarded as it is now; run this package's tests with -update", path)
		}
	}
}

func TestTheGuardTellsBreaksFromAdditions(t *testing.T) {
	t.Parallel()
	const parent = "r schema\n"
	for _, c := range []struct{ before, after, want string }{
		{"r.a string optional", "", "r.a was removed"},
		{"r.a list[string] optional", "r.a set[string] optional", "r.a changed from list[string] to set[string]"},
		{"r.a string optional", "r.a string required", "r.a became required"},
		{"r.a string required", "r.a string computed", "r.a can no longer be set"},
		{"r.a string computed optional", "r.a string computed", "r.a can no longer be set"},
		{"r.a string computed optional", "r.a string optional", "r.a no longer has a value when unset"},
		{"r.0 string nullable required", "r.0 string required", "r.0 no longer accepts null"},
		{"r.a string computed", "r.a string computed sensitive", "r.a changed in sensitivity, which breaks outputs or shows a secret"},
		{"r.a string optional", "r.a string optional write-only", "r.a changed in whether it is write-only"},
		{"", "r.a string required", "r.a is new and required"},
		{"r.a nested-single optional", "r.a nested-single optional\nr.a.b string required", "r.a.b is new and required"},
		{"", "r.a nested-single optional\nr.a.b string required", ""},
		{"", "other schema\nother.a string required", ""},
		{"r.a string required", "r.a string computed optional", ""},
		{"r.a string computed", "r.a string computed optional", ""},
	} {
		found := parseSurface(parent + c.after).breaks(parseSurface(parent + c.before))
		acctest.Equal(t, fmt.Sprintf("the verdict on %q -> %q", c.before, c.after), strings.Join(found, "; "), c.want)
	}
}
