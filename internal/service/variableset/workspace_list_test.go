package variableset_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func setWith(arguments string, workspaceIDs ...string) string {
	if workspaceIDs != nil {
		arguments += "\nworkspace_ids = " + acctest.JSON(workspaceIDs)
	}
	return fmt.Sprintf("resource \"hcptf_variable_set\" \"test\" {\nname = \"shared\"\n%s\n}\n", arguments)
}

func attach(env *acctest.Env, setID, name string) (workspaceID string) {
	workspaceID = env.API.CreateWorkspace(name)
	env.API.Relate(http.MethodPost, "varsets/"+setID+"/relationships/workspaces", "workspaces", workspaceID)
	return workspaceID
}

func expectAttached(env *acctest.Env, setID string, want ...string) {
	env.T.Helper()
	var got []string
	for _, member := range env.API.Get("varsets/" + setID).At("relationships.workspaces.data").([]any) {
		got = append(got, member.(map[string]any)["id"].(string))
	}
	slices.Sort(got)
	slices.Sort(want)
	acctest.Equal(env.T, "the attached workspaces", strings.Join(got, " "), strings.Join(want, " "))
}

func TestOnlyWorkspacesThatAPlanShowedAreDetached(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli, id, wanted := env.CLI(), env.API.CreateNamed("varsets", "shared"), env.API.CreateWorkspace("wanted")
	known := attach(env, id, "known")
	env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: "relationships/workspaces$", Times: 1, Status: http.StatusBadGateway})
	cli.Write(setWith("adopt_existing = true", wanted)).TryApply().OK().Says("left alone for now", known)
	expectAttached(env, id, wanted, known)

	env.ExpectNoWrites(func() { cli.Apply(setWith("")) })
	acctest.Equal(t, "the unmanaged list", cli.Attribute(address, "workspace_ids"), "")

	cli.Write(setWith("", wanted)).Plan("-out=saved").OK().Says("will be removed", known)
	late := attach(env, id, "late")
	cli.TryApply("saved").OK().Says("left alone for now", late)
	expectAttached(env, id, wanted, late)

	cli.Write(setWith("", wanted) + fmt.Sprintf(`
		resource "hcptf_workspace_variable_set" "single" {
		  workspace_id    = %q
		  variable_set_id = hcptf_variable_set.test.id
		}`, known)).Plan().OK().Says("Two resources manage the workspaces of " + id)
}

func TestAListOfWorkspacesTakesOverFromGlobal(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli, first, second := env.CLI(), env.API.CreateWorkspace("first"), env.API.CreateWorkspace("second")
	cli.Write(setWith("global = true", first)).Plan().Fails("Invalid workspace_ids", "set global = false")
	cli.Apply(setWith("", first))
	id := cli.ID(address)
	acctest.Equal(t, "the writes of the create", len(env.Writes()), 1)

	cli.Apply(setWith("global = true\nworkspace_ids = []"))
	cli.Apply(setWith("", second))
	env.API.Expect("varsets/"+id, map[string]string{"attributes.global": "false"})
	expectAttached(env, id, second)
}
