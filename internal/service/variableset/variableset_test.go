package variableset_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const address = "hcptf_variable_set.test"

func TestAccVariableSet(t *testing.T) {
	env := acctest.New(t)
	workspaceID, projectID := env.API.CreateWorkspace("app"), env.API.CreateNamed("projects", "payments")
	env.Test(resource.TestStep{
		Config: fmt.Sprintf(`
			resource "hcptf_variable_set" "test" {
			  name     = "@@cloud credentials"
			  priority = true
			}
			resource "hcptf_workspace_variable_set" "test" {
			  workspace_id    = %q
			  variable_set_id = hcptf_variable_set.test.id
			}
			resource "hcptf_project_variable_set" "test" {
			  project_id      = %q
			  variable_set_id = hcptf_variable_set.test.id
			}
			data "hcptf_variable_set" "test" {
			  name       = hcptf_variable_set.test.name
			  depends_on = [hcptf_workspace_variable_set.test, hcptf_project_variable_set.test]
			}`, workspaceID, projectID),
		Check: resource.ComposeTestCheckFunc(
			env.OnServer(address, "varsets", map[string]string{
				"attributes.priority": "true", "attributes.workspace-count": "1", "attributes.project-count": "1",
			}),
			resource.TestCheckResourceAttrPair("data."+address, "id", address, "id"),
			resource.TestCheckResourceAttr("data."+address, "workspace_ids.0", workspaceID),
			resource.TestCheckResourceAttr("data."+address, "project_ids.0", projectID),
		),
	})
}

func createOwnedSet(env *acctest.Env, name, projectID string) string {
	return env.API.Do(http.MethodPost, env.API.In("varsets"), fmt.Sprintf(
		`{"data":{"type":"varsets","attributes":{"name":%q},"relationships":{"parent":{"data":{"type":"projects","id":%q}}}}}`, env.Name(name),
		projectID)).ID()
}

func TestAccVariableSetImport(t *testing.T) {
	env := acctest.New(t)
	workspaceID, projectID := env.API.CreateWorkspace("app"), env.API.CreateNamed("projects", "payments")
	id, name := env.API.CreateNamed("varsets", "eu/west keys"), env.Name("eu/west keys")
	env.API.Relate(http.MethodPost, "varsets/"+id+"/relationships/workspaces", "workspaces", workspaceID)
	env.API.Relate(http.MethodPost, "varsets/"+id+"/relationships/projects", "projects", projectID)
	in := env.Organization + "/"

	env.ExpectImport("hcptf_variable_set", createOwnedSet(env, "owned", projectID), in+name, fmt.Sprintf(`{ id = %q }`, id))
	env.ExpectImport("hcptf_workspace_variable_set", workspaceID+"_"+id, in+env.Name("app")+"/"+name,
		fmt.Sprintf(`{ workspace_id = %q, variable_set_id = %q }`, workspaceID, id))
	env.ExpectImport("hcptf_project_variable_set", in+projectID+"/"+name, in+env.Name("payments")+"/"+name)
	env.ExpectBadImport("hcptf_workspace_variable_set", id, "ws-ID_varset-ID ORGANIZATION/WORKSPACE/VARIABLE_SET")
}

func TestAccVariableSetAdoption(t *testing.T) {
	env := acctest.New(t)
	id, workspaceID := env.API.CreateNamed("varsets", "taken"), env.API.CreateWorkspace("theirs")
	env.API.Relate(http.MethodPost, "varsets/"+id+"/relationships/workspaces", "workspaces", workspaceID)
	projectID := env.API.CreateNamed("projects", "payments")
	createOwnedSet(env, "owned", projectID)
	const config = `
		resource "hcptf_variable_set" %[1]q {
		  name           = "@@%[1]s"
		  description    = "new"
		  adopt_existing = %[2]t
		}
		`
	cli := env.CLI()

	cli.Write(fmt.Sprintf(config, "taken", false)+fmt.Sprintf(config, "owned", true)).TryApply().
		Fails(`import \{ to = hcptf_variable_set.NAME id = "`+id+`" \}`, "belongs to "+projectID+", which cannot change")
	acctest.Equal(t, "the number of resources in state", len(cli.State()), 0)

	cli.Apply(fmt.Sprintf(config, "taken", true)).Says("Adopted variable set", `description: "" -> "new"`)
	env.API.Expect("varsets/"+id, map[string]string{"attributes.description": "new", "attributes.workspace-count": "1"})
}

func TestVariableSetSettingsThatCannotHold(t *testing.T) {
	env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{OTF: true}))
	env.ExpectInvalid("hcptf_variable_set", map[string]string{
		`name = " "`: "not be blank",
		"name = \"a\"\n global = true\n parent_project_id = \"prj-1\"": "cannot be global",
	})
	env.CLI().Write("resource \"hcptf_variable_set\" \"test\" {\n name = \"a\"\n priority = true\n}").TryApply().Fails("did not keep priority")
}
