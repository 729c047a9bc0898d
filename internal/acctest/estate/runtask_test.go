package estate_test

import (
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(domain{
	Given: func(env *acctest.Env) map[string]string {
		return map[string]string{"task": env.API.CreateRunTask("scanner")}
	},
})

func TestImportsWorkspaceRunTasks(t *testing.T) {
	env := acctest.NewSandbox(t)
	existing(env)
	env.ExpectImport("hcptf_workspace_run_task", "sandbox/plain/scanner", "sandbox/full/scanner")
}
