package review_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestHealthNamesDriftAndFailedChecks(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspace := env.API.CreateWorkspace("app")
	env.API.Patch("workspaces/"+workspace, "workspaces", `{"assessments-enabled":true}`)
	size := setVariable(env, workspace, `{"key":"size","value":"small","category":"terraform"}`)
	env.UploadCode(workspace, code("postgres-15")+`
check "size" {
  assert {
    condition     = var.size == "small"
    error_message = "Too large."
  }
}`)
	env.API.QueueRun(workspace, `{"auto-apply":true}`)
	env.API.AwaitRun(workspace, "applied")

	last := ""
	assess := func() {
		env.API.Do(http.MethodPost, "workspaces/"+workspace+"/actions/assess", "")
		acctest.Eventually(t, "the assessment has ended", func() bool {
			previous := last
			last = env.API.Get("workspaces/" + workspace).Text("relationships.current-assessment-result.data.id")
			return last != previous && last != ""
		})
	}
	read := func(want string) acctest.Result {
		t.Helper()
		cli := env.CLI()
		result := cli.Apply(`
data "hcptf_workspace_health" "app" { workspace = "app" }
locals { h = data.hcptf_workspace_health.app }
output "health" {
  value = replace(jsonencode([
    local.h.status, local.h.resources_drifted, local.h.drifted, local.h.checks_failed, local.h.failed_checks,
  ]), "\"", "")
}`)
		acctest.Equal(t, "the health", strings.Trim(cli.Output("health"), `"`), want)
		return result
	}
	read("[not_assessed,null,null,null,null]")
	assess()
	read("[healthy,0,[],0,[]]")
	env.Sandbox.ScriptAssessment("app", sandbox.RunScript{FailPlan: true})
	assess()
	read("[failed,null,null,null,null]")
	env.API.Patch(size, "vars", `{"value":"large"}`)
	assess()
	read("[unhealthy,1,[terraform_data.cache],1,[check.size]]")
	env.Token = env.Sandbox.NewToken(sandbox.PlanToken)
	read("[unhealthy,1,null,1,null]").Says("Cannot name what is unhealthy in app")
}
