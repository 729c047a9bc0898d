package acctest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// The kinds of thing that have a schema, named as their folders under examples are.
const (
	KindProvider   = "provider"
	KindResource   = "resources"
	KindDataSource = "data-sources"
	KindEphemeral  = "ephemeral-resources"
	KindList       = "list-resources"
	KindAction     = "actions"
)

// SchemasByKind returns every schema that users write against, by kind and then by type name.
func SchemasByKind(t testing.TB) map[string]map[string]*tfprotov6.Schema {
	t.Helper()
	all, actions := Schemas(t), map[string]*tfprotov6.Schema{}
	for name, action := range all.ActionSchemas {
		actions[name] = action.Schema
	}
	return map[string]map[string]*tfprotov6.Schema{
		KindProvider: {"hcptf": all.Provider}, KindResource: all.ResourceSchemas, KindDataSource: all.DataSourceSchemas,
		KindEphemeral: all.EphemeralResourceSchemas, KindList: all.ListResourceSchemas, KindAction: actions,
	}
}

// IdentitySchemas returns the identity of each resource that has one.
func IdentitySchemas(t testing.TB) map[string]*tfprotov6.ResourceIdentitySchema {
	t.Helper()
	resp, err := Protocol().GetResourceIdentitySchemas(t.Context(), &tfprotov6.GetResourceIdentitySchemasRequest{})
	must(t, err)
	return resp.IdentitySchemas
}

// EachAttribute visits attributes and those nested in them, each with its dotted path beneath parent.
func EachAttribute(parent string, attributes []*tfprotov6.SchemaAttribute, visit func(path string, attribute *tfprotov6.SchemaAttribute)) {
	for _, attribute := range attributes {
		path := parent + "." + attribute.Name
		visit(path, attribute)
		if attribute.NestedType != nil {
			EachAttribute(path, attribute.NestedType.Attributes, visit)
		}
	}
}

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	must(t, err)
}

// ReadFile returns the content of a file that must exist.
func ReadFile(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	must(t, err)
	return string(content)
}

// Glob returns the files that match a pattern, of which there must be some.
func Glob(t testing.TB, pattern string) []string {
	t.Helper()
	names, err := filepath.Glob(pattern)
	must(t, err)
	if len(names) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	return names
}

// ReadFiles joins the content of the files that match a pattern.
func ReadFiles(t testing.TB, pattern string) string {
	t.Helper()
	var content strings.Builder
	for _, name := range Glob(t, pattern) {
		content.WriteString(ReadFile(t, name) + "\n")
	}
	return content.String()
}
