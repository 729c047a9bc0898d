package examples_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func TestOrganizationExampleComesUpAndGoesInOneStepEach(t *testing.T) {
	if _, err := exec.LookPath("opa"); err != nil {
		t.Skip("needs opa on PATH")
	}
	env := acctest.NewSandbox(t)
	env.Sandbox.AddRepository("acme/shop", map[string]string{"main.tf": acctest.ReadFile(t, root+"/organization/code/main.tf")})
	cli := fromEnvironment(env)
	cli.Environment = append(cli.Environment, "TF_VAR_github_token=any")
	acctest.Must(t, os.CopyFS(cli.Dir, os.DirFS(root+"/organization")))
	cli.Run("init").OK()

	cli.TryApply().OK()
	cli.ExpectEmptyPlan()
	workspace := cli.ID("hcptf_workspace.shop")
	acctest.Equal(t, "the output", cli.Output("servers"), "3")
	env.API.ExpectRuns(workspace, "applied")
	stage := env.API.List("runs/" + cli.ID("hcptf_run.shop") + "/task-stages")[0]
	evaluation := env.API.List("task-stages/" + stage.ID() + "/policy-evaluations")[0]
	acctest.Equal(t, "the policies that passed", evaluation.Text("attributes.result-count.passed"), "1")
	acctest.Equal(t, "the grants", len(env.API.List("team-workspaces?filter[workspace][id]="+workspace)), 2)
	developers := env.API.List("teams/" + cli.ID(`hcptf_team.this["developers"]`) + "/relationships/organization-memberships")
	acctest.Equal(t, "the developers", len(developers), 2)

	cli.TryApply("-var=size=11").Fails("small-fleet")
	env.API.ExpectRuns(workspace, "applied", "errored")

	cli.Destroy().OK()
	acctest.Equal(t, "the organization is left", env.API.Exists("organizations/acme"), false)
	acctest.Equal(t, "the resources in state", len(cli.State()), 0)
}
