package rights

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func TestForcingADeletionTakesAnOwner(t *testing.T) {
	env, _ := estate(t)
	env.Token = env.API.NewRole("admins", `{"manage-workspaces":true}`).Token
	cli := env.CLI()
	cli.Apply(`
resource "hcptf_workspace" "this" {
  for_each        = toset(["empty", "full"])
  name            = each.key
  deletion_policy = "force"
}`)
	empty, full := cli.ID(`hcptf_workspace.this["empty"]`), cli.ID(`hcptf_workspace.this["full"]`)
	env.UploadCode(full, "")
	env.API.QueueRun(full, `{"auto-apply":true}`)
	env.API.AwaitRun(full, "applied")

	cli.Destroy().Fails("This token may not force the deletion")
	acctest.Equal(t, "the empty workspace is left", env.API.Exists("workspaces/"+empty), false)
	acctest.Equal(t, "the full workspace is left", env.API.Exists("workspaces/"+full), true)
}

func TestLosingARightDropsNothingFromState(t *testing.T) {
	env, workspace := estate(t)
	cli := env.CLI()
	config := fmt.Sprintf(`
resource "hcptf_variable" "size" {
  workspace_id = %q
  category     = "env"
  key          = "SIZE"
  value        = "1"
}`, workspace)
	cli.Apply(config)
	env.Token = env.API.NewRole("runners", "{}").OnWorkspace(workspace, `{"access":"custom","runs":"apply"}`).Token
	cli.Write(config).TryApply().Fails("It is not taken as deleted", "may not list its variables")
	acctest.Equal(t, "the variables", len(env.API.List("workspaces/"+workspace+"/vars")), 1)
	acctest.Equal(t, "the resources in state", len(cli.State()), 1)
}
