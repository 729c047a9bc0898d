package estate_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// existing fills the server with the objects that hashicorp/tfe made, and returns their attributes by address.
func existing(env *acctest.Env) acctest.State {
	cli := env.CLI()
	cli.WriteFile("terraform.tfstate", replay(env, prepare(env)))
	return cli.State()
}

func idsOf(objects acctest.State, typeName string) (ids []string) {
	for address, object := range objects {
		if strings.HasPrefix(address, typeName+".") {
			ids = append(ids, object.ID())
		}
	}
	return ids
}

// expectGenerated finds the generated block that holds the line marker, and expects the other lines in it.
func expectGenerated(t *testing.T, generated, marker string, lines ...string) {
	t.Helper()
	for block := range strings.SplitSeq(regexp.MustCompile(` +`).ReplaceAllString(generated, " "), "\nresource ") {
		if strings.Contains(block, "\n "+marker+"\n") {
			for _, line := range lines {
				if !strings.Contains(block, "\n "+line) {
					t.Errorf("want the line %s in:\n%s", line, block)
				}
			}
			return
		}
	}
	t.Errorf("no generated block has the line %s:\n%s", marker, generated)
}

// badImport is an ID, and a pattern for the error about it.
type badImport struct{ id, want string }

func expectBadImports(env *acctest.Env, typeName string, cases []badImport) {
	t := env.T
	t.Helper()
	var config strings.Builder
	for i, c := range cases {
		fmt.Fprintf(&config, "import {\n  provider = hcptf\n  to = %s.bad%d\n  id = %q\n}\n", typeName, i, c.id)
	}
	output := env.CLI().Write(config.String()).Plan("-generate-config-out=generated.tf").Fails().Output
	errors := strings.Split(strings.Join(strings.Fields(output), " "), "Error: ")
	for _, c := range cases {
		if !slices.ContainsFunc(errors, regexp.MustCompile(regexp.QuoteMeta(`"`+c.id+`"`)+".*"+c.want).MatchString) {
			t.Errorf("no error about %s matches %q:\n%s", c.id, c.want, strings.Join(errors, "\n"))
		}
	}
}

func TestEveryResourceWithAServerObjectCanBeImported(t *testing.T) {
	t.Parallel()
	withoutObject := map[string]string{}
	for _, d := range domains {
		maps.Copy(withoutObject, d.NotImportable)
	}
	server, identities := acctest.Protocol(), acctest.IdentitySchemas(t)
	for typeName := range acctest.Schemas(t).ResourceSchemas {
		if withoutObject[typeName] != "" {
			continue
		}
		// A resource that can be imported refuses this before it needs a server.
		resp, err := server.ImportResourceState(t.Context(), &tfprotov6.ImportResourceStateRequest{TypeName: typeName, ID: "?"})
		acctest.Must(t, err)
		if said := acctest.JSON(resp.Diagnostics); !strings.Contains(said, "not of a form that this resource accepts") {
			t.Errorf("%s should list its forms of import ID, but says %s", typeName, said)
		}
		forms := "accepts:\n\n  " + strings.Join(takeoverOf(typeName).ImportForms, "\n  ")
		if len(resp.Diagnostics) != 1 || !strings.HasSuffix(resp.Diagnostics[0].Detail, forms) {
			t.Errorf("%s should list the forms in its service's Takeovers, but says %s", typeName, acctest.JSON(resp.Diagnostics))
		}
		if identities[typeName] == nil {
			t.Errorf("%s cannot be imported by identity", typeName)
		}
	}
}
