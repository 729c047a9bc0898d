package consistency

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// subject describes one resource type to the suite, which makes one instance for each argument.
// In all its HCL, $N stands for a name that is unique to the instance.
type subject struct {
	Type string
	// Variant tells apart several subjects of one type.
	Variant string
	// Setup prepares the server, and returns HCL that all instances share.
	Setup func(*acctest.Env) string
	// Each is HCL that every instance gets a copy of, such as its own workspace.
	Each string
	// Base is the arguments of every instance.
	Base map[string]string
	Args map[string]argument

	// Path is where the server holds the instance, given its state.
	Path func(state acctest.Object) string
	// Observe, if set, replaces a GET of Path. It may add fields from other routes.
	Observe func(*acctest.Env, acctest.Object) acctest.Object
	// Volatile names the server's fields that change by themselves.
	Volatile []string
	// Delete, if set, replaces a DELETE of Path. Undeletable says why there is no such thing.
	Delete      func(*acctest.Env, acctest.Object)
	Undeletable string
	// AllowsDuplicates is for a type whose natural key the server does not keep unique.
	AllowsDuplicates bool
	// AdoptionWrites is for a type that needs a secret, which it must send to an object that it takes over.
	AdoptionWrites bool
	// Check, if set, makes further assertions about each instance after each step.
	Check func(*acctest.Env, transition)
}

// argument is the case of one argument. A dotted name is an attribute of a nested object.
type argument struct {
	// A and B are two values, as HCL. Empty is the empty value, if the argument accepts one.
	A, B, Empty string
	// With is set on the instance throughout, Together only while this argument is.
	// In Together, $V is 1 beside A and 2 beside B.
	With, Together map[string]string
	// Group names arguments that random edits must not set at once. Alone keeps one out of them.
	Group string
	Alone bool

	// Field is the dotted path of the value in what the server holds; a relationship reads as its
	// ID or IDs. Blank means a client-side setting, which must write nothing.
	Field string
	// Value, if set, derives the value from what the server holds, where Field alone does not tell.
	Value func(server acctest.Object) any
	// Unreadable marks a secret that the server never shows.
	Unreadable bool
	// Default is the server's value while the argument is unset; nil stands for any empty value.
	Default any
	// Also names the other fields that change with this one.
	Also []string

	// Unmanaged arguments leave the server's value alone when they are unset.
	Unmanaged bool
	Replaces  bool
	// MayReplace is for an argument of which only some changes replace.
	MayReplace bool
	// Required keeps A where others are unset. The schema implies it for required arguments.
	Required bool
	// NeverUnknown is for an argument whose being unknown is an error on an existing object.
	NeverUnknown bool

	// Drift, if set, changes the value outside Terraform in place of a PATCH of Field back to A.
	// NoDrift says why that cannot be done.
	Drift   func(*acctest.Env, acctest.Object)
	NoDrift string
}

// transition is what one step did to one instance. Before is nil for a create.
type transition struct {
	Step, Instance string
	// Action is what was planned: create, update, replace, or blank for nothing.
	Action               string
	Before, After        acctest.Object
	ServerBefore, Server acctest.Object
}

var subjects []subject

func register(s ...subject) bool {
	subjects = append(subjects, s...)
	return true
}

func (s subject) name() string { return strings.TrimSuffix(s.Type+"/"+s.Variant, "/") }

func byID(collection string) func(acctest.Object) string {
	return func(state acctest.Object) string { return collection + "/" + state.ID() }
}

// clientSide is the case of a setting that the server never sees.
func clientSide(a, b string) argument { return argument{A: a, B: b} }

// organizationCase needs a Setup that calls CreateOrganization("other").
var organizationCase = argument{
	A: `"sandbox"`, B: `"other"`, Field: "relationships.organization",
	Replaces: true, Required: true, NeverUnknown: true, Alone: true,
}

// attributesOf flattens a schema, naming nested attributes by dotted paths.
func attributesOf(prefix string, attributes []*tfprotov6.SchemaAttribute) map[string]*tfprotov6.SchemaAttribute {
	flat := map[string]*tfprotov6.SchemaAttribute{}
	for _, attribute := range attributes {
		flat[prefix+attribute.Name] = attribute
		// The case of a list of objects covers what is in them.
		isObject := attribute.NestedType != nil && attribute.NestedType.Nesting == tfprotov6.SchemaObjectNestingModeSingle
		if isObject && attribute.Name != "timeouts" {
			maps.Copy(flat, attributesOf(prefix+attribute.Name+".", attribute.NestedType.Attributes))
		}
	}
	return flat
}

func TestEveryArgumentHasACase(t *testing.T) {
	covered := map[string]bool{}
	for _, s := range subjects {
		for name := range s.Args {
			covered[s.Type+"."+name] = true
		}
	}
	for typeName, schema := range acctest.Schemas(t).ResourceSchemas {
		if len(schema.Block.BlockTypes) > 0 {
			t.Errorf("%s has a block; use a nested attribute", typeName)
		}
		for name, attribute := range attributesOf("", schema.Block.Attributes) {
			if (attribute.Optional || attribute.Required) && !covered[typeName+"."+name] {
				t.Errorf("%s.%s has no case", typeName, name)
			}
			delete(covered, typeName+"."+name)
		}
	}
	for name := range covered {
		t.Errorf("%s has a case but is no argument", name)
	}
}

// renderArguments writes arguments as HCL, gathering dotted names into objects.
func renderArguments(arguments map[string]string) string {
	var text strings.Builder
	nested := map[string]map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if parent, child, ok := strings.Cut(name, "."); ok {
			if nested[parent] == nil {
				nested[parent] = map[string]string{}
			}
			nested[parent][child] = arguments[name]
		} else if arguments[name] != "" {
			fmt.Fprintf(&text, "  %s = %s\n", name, arguments[name])
		}
	}
	for _, parent := range slices.Sorted(maps.Keys(nested)) {
		fmt.Fprintf(&text, "  %s = {\n%s  }\n", parent, renderArguments(nested[parent]))
	}
	return text.String()
}
