package module_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// inDirectory is a workspace and a module of one resource, which the sandbox really runs.
func inDirectory(directory, arguments string) string {
	return fmt.Sprintf(`
		resource "hcptf_workspace" "app" {
		  name              = "app"
		  working_directory = %q
		}
		resource "hcptf_module" "test" {
		  workspace_id = hcptf_workspace.app.id
		  source       = "./part"
		  extra_files  = { "part/main.tf" = "resource \"terraform_data\" \"one\" {}" }
		  %s
		}`, directory, arguments)
}

func TestCodeFollowsTheWorkingDirectory(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	cli.Write(inDirectory("one", destroys)).TryApply().OK()
	workspace := cli.ID("hcptf_workspace.app")
	cli.Write(inDirectory("/one/", destroys)).TryApply().OK().Planned(map[string]string{"hcptf_workspace.app": "update"})
	cli.Apply(inDirectory("two", destroys)).Says("working directory")
	acctest.Equal(t, "uploads", env.Count(http.MethodPut, ""), 2)

	env.API.Patch("workspaces/"+workspace, "workspaces", `{"working-directory":"three"}`)
	cli.Write(inDirectory("three", destroys)).Plan().OK().Planned(planUpdate)
	cli.Destroy("-refresh=false", "-target="+address).OK()
	env.API.ExpectRuns(workspace, "applied", "planned_and_finished", "applied")
}

func TestTeardownFindsTheCodeOfARetainedModule(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	cli.Write(inDirectory("", "depends_on = [hcptf_teardown.app]") + `
		resource "hcptf_teardown" "app" { workspace_id = hcptf_workspace.app.id }`).TryApply().OK()
	path := "workspaces/" + cli.ID("hcptf_workspace.app")
	env.API.Patch(path, "workspaces", `{"working-directory":"moved"}`)
	cli.Destroy().OK()
	acctest.Equal(t, "the workspace's existence", env.API.Exists(path), false)
}
