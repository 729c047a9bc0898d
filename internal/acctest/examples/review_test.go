package examples_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestReviewExampleStopsAfterAFailedWave(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
	cli := fromEnvironment(env)
	cli.Environment = append(cli.Environment, "TFE_ORGANIZATION="+env.Organization)
	acctest.Must(t, os.CopyFS(cli.Dir, os.DirFS(root+"/review")))
	cli.Run("init").OK()
	cli.TryApply().OK()
	cli.ExpectEmptyPlan()
	expectRuns := func(name string, statuses ...string) {
		t.Helper()
		env.API.ExpectRuns(cli.ID(fmt.Sprintf("hcptf_workspace.shop[%q]", name)), statuses...)
	}

	cli.WriteFile("code/more.tf", "# more")
	cli.Environment = append(cli.Environment, "TFE_TOKEN="+env.Sandbox.NewToken(sandbox.PlanToken))
	const log = "  # terraform_data.scripted_0 will be created\nPlan: 1 to add, 0 to change, 0 to destroy.\n"
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{PlanLog: log})
	cli.Plan("-out=saved").OK()
	if jq, err := exec.LookPath("jq"); err == nil {
		filter := exec.CommandContext(t.Context(), jq, "-f", root+"/review/previews.jq")
		filter.Stdin = strings.NewReader(cli.Run("show", "-json", "saved").OK().Raw)
		previews, err := filter.Output()
		acctest.Must(t, err)
		acctest.Equal(t, "the summaries", strings.Count(string(previews), "+ create  terraform_data.scripted_0"), 3)
	}

	cli.Environment = append(cli.Environment, "TFE_TOKEN="+env.Token)
	env.Sandbox.ScriptRuns("shop-staging", sandbox.RunScript{FailApply: true})
	cli.Run("apply", "saved").Fails("The script fails this run")
	const previewed = "planned_and_finished"
	expectRuns("shop-staging", "applied", previewed, "errored")
	expectRuns("shop-east", "applied", previewed)

	cli.TryApply().OK()
	cli.ExpectEmptyPlan()
	expectRuns("shop-west", "applied", previewed, previewed, "applied")
}
