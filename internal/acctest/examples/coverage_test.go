package examples_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

const (
	root         = "../../../examples"
	kindFunction = "functions"
)

// example is the file that shows one thing, under the name that the manual's generator looks for.
type example struct {
	kind, name string
	// use is the text with which the file must use that thing.
	file, use string
}

func (e example) folder() string { return e.kind + "/" + e.name }

func (e example) read(t testing.TB, file string) string {
	t.Helper()
	return acctest.ReadFile(t, filepath.Join(root, e.folder(), file))
}

func allExamples(t *testing.T) (all []example) {
	schemas := acctest.SchemasByKind(t)
	for kind, form := range map[string]struct{ file, keyword string }{
		acctest.KindResource:   {"resource.tf", "resource"},
		acctest.KindDataSource: {"data-source.tf", "data"},
		acctest.KindEphemeral:  {"ephemeral-resource.tf", "ephemeral"},
		acctest.KindList:       {"list-resource.tfquery.hcl", "list"},
		acctest.KindAction:     {"action.tf", "action"},
	} {
		for name := range schemas[kind] {
			all = append(all, example{kind, name, form.file, fmt.Sprintf("%s %q", form.keyword, name)})
		}
	}
	for name := range acctest.Schemas(t).Functions {
		all = append(all, example{kindFunction, name, "function.tf", "provider::hcptf::" + name + "("})
	}
	return all
}

func TestEverythingHasAnExample(t *testing.T) {
	t.Parallel()
	known := map[string]bool{}
	for _, e := range allExamples(t) {
		known[e.folder()], known[e.kind] = true, true
		if content, _ := os.ReadFile(filepath.Join(root, e.folder(), e.file)); !strings.Contains(string(content), e.use) {
			t.Errorf("examples/%s/%s should exist, and hold %s", e.folder(), e.file, e.use)
		}
	}
	folders, err := filepath.Glob(root + "/*/*")
	acctest.Must(t, err)
	for _, path := range folders {
		if kind := filepath.Base(filepath.Dir(path)); known[kind] && !known[kind+"/"+filepath.Base(path)] {
			t.Errorf("%s is the example of nothing", path)
		}
	}
}

var importCommand = regexp.MustCompile(`(?m)^terraform import (\w+)\.(\w+) ['"]?(.+?)['"]?$`)

func TestImportExamplesUseAcceptedForms(t *testing.T) {
	env := acctest.NewSandbox(t)
	var blocks strings.Builder
	for name, identity := range acctest.IdentitySchemas(t) {
		e := example{kind: acctest.KindResource, name: name}
		commands := importCommand.FindAllStringSubmatch(e.read(t, "import.sh"), -1)
		if len(commands) == 0 {
			t.Errorf("examples/%s/import.sh imports nothing", e.folder())
		}
		for i, command := range commands {
			if command[1] != name || !strings.Contains(e.read(t, "resource.tf"), fmt.Sprintf("resource %q %q", name, command[2])) {
				t.Errorf("examples/%s: %s names no resource of the example", e.folder(), command[0])
			}
			fmt.Fprintf(&blocks, "import {\n  provider = hcptf\n  to = %s.form%d\n  id = %q\n}\n", name, i, command[3])
		}
		expectIdentity(t, e, identity)
	}
	// None of these objects exists, but the provider has to get as far as looking for them.
	output := env.CLI().Write(blocks.String()).Plan("-generate-config-out=generated.tf").Fails("Cannot import").Output
	for _, refusal := range regexp.MustCompile(`.* is not of a form .*`).FindAllString(output, -1) {
		t.Error(refusal)
	}
}

func expectIdentity(t *testing.T, e example, schema *tfprotov6.ResourceIdentitySchema) {
	const file = "import-by-identity.tf"
	text := e.read(t, file)
	parsed, diags := hclsyntax.ParseConfig([]byte(text), file, hcl.InitialPos)
	if diags.HasErrors() || !regexp.MustCompile(`to += `+e.name+`\.`).MatchString(text) {
		t.Fatalf("examples/%s/%s should import that resource: %v", e.folder(), file, diags)
	}
	content, _, _ := parsed.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "import"}}})
	for _, block := range content.Blocks {
		arguments, _ := block.Body.JustAttributes()
		identity, _ := arguments["identity"].Expr.Value(nil)
		given := identity.AsValueMap()
		for _, attribute := range schema.IdentityAttributes {
			if _, ok := given[attribute.Name]; !ok && attribute.RequiredForImport {
				t.Errorf("examples/%s/%s lacks %s", e.folder(), file, attribute.Name)
			}
			delete(given, attribute.Name)
		}
		for name := range given {
			t.Errorf("examples/%s/%s has %s, which is no part of the identity", e.folder(), file, name)
		}
	}
}

var saysDefault = regexp.MustCompile(`(?i)\bdefaults? to\b|\bnot managed\b|\bexactly one of\b|\brequired\b`)

func TestEveryArgumentSaysWhatLeavingItOutMeans(t *testing.T) {
	t.Parallel()
	for kind, schemas := range acctest.SchemasByKind(t) {
		for name, schema := range schemas {
			if schema.Block.Description == "" {
				t.Errorf("%s/%s has no description", kind, name)
			}
			acctest.EachAttribute(kind+"/"+name, schema.Block.Attributes, func(path string, a *tfprotov6.SchemaAttribute) {
				if a.Description == "" || a.Optional && !saysDefault.MatchString(a.Description) {
					t.Errorf("%s should say what it is and, if optional, its default or that it is not managed: %q", path, a.Description)
				}
			})
		}
	}
}
