package workspace_test

import (
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const withOneRun = `
resource "hcptf_configuration_version" "code" {
  workspace_id = hcptf_workspace.test.id
  files        = { "main.tf" = "resource \"terraform_data\" \"thing\" {}" }
}
resource "hcptf_run" "first" {
  workspace_id             = hcptf_workspace.test.id
  configuration_version_id = hcptf_configuration_version.code.id
}
`

func TestDeletionPolicies(t *testing.T) {
	for name, quirks := range map[string]sandbox.Quirks{"with safe deletion": {}, "without": {NoSafeDelete: true}} {
		t.Run(name, func(t *testing.T) {
			env := acctest.NewSandbox(t, acctest.WithQuirks(quirks))
			env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
			cli := env.CLI()
			cli.Write(workspace("") + withOneRun).TryApply().OK()
			path := pathOf(cli)
			cli.Destroy().Fails(`Cannot delete workspace "app"`, "hcptf_teardown")

			cli.Write(workspace(`deletion_policy = "retain"`)).TryApply().OK()
			env.ExpectNoWrites(func() { cli.Destroy().OK() })

			cli.Write(workspace("deletion_policy = \"force\"\nadopt_existing = true")).TryApply().OK()
			cli.Destroy().OK()
			acctest.Equal(t, "whether the workspace exists", env.API.Exists(path), false)
			acctest.Equal(t, "the number of runs started", env.Count("POST", "/runs$"), 1)
		})
	}
}

func TestDeleteWaitsForStateProcessingButNotForALock(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	cli.Apply(workspace(""))
	path := pathOf(cli)

	env.API.Do("POST", path+"/actions/lock", `{"reason":"maintenance"}`)
	cli.Destroy().Fails("locked", "unlock it, at https://")
	acctest.Equal(t, "the number of attempts", env.Count("POST", "safe-delete$"), 1)
	env.API.Do("POST", path+"/actions/unlock", "")

	env.Sandbox.Inject(sandbox.Fault{
		Path: "safe-delete$", Times: 3, Status: 409, Body: `{"errors":[{"detail":"Latest workspace state is being processed"}]}`,
	})
	cli.Destroy().OK()
	acctest.Equal(t, "whether the workspace exists", env.API.Exists(path), false)
}

func TestAnAutoDestroyThatHasHappenedIsNotScheduledAgain(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	future, past := "2099-01-01T00:00:00Z", time.Now().Add(-time.Hour).UTC().Format(time.RFC3339)
	cli.Apply(workspace(`auto_destroy_at = "` + future + `"`))

	// Time passes: the moment is behind us, and the server has destroyed and cleared it.
	for _, file := range []string{"main.tf", "terraform.tfstate"} {
		cli.WriteFile(file, strings.ReplaceAll(cli.ReadFile(file), future, past))
	}
	env.API.Patch(pathOf(cli), "workspaces", `{"auto-destroy-at":null}`)
	cli.ExpectEmptyPlan()
}
