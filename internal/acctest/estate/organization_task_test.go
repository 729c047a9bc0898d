package estate_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(domain{
	Given: func(env *acctest.Env) map[string]string {
		return map[string]string{"task_service": env.Receiver(nil) + "/task"}
	},
	NewIDs: []string{"tfe_organization_run_task_global_settings.global"},
})

func TestImportsOrganizationRunTasks(t *testing.T) {
	env := acctest.NewSandbox(t)
	id := existing(env)["tfe_organization_run_task.global"].ID()
	env.ExpectImport("hcptf_organization_run_task", "sandbox/signed", id, fmt.Sprintf("{ id = %q }", id))
	env.ExpectImport("hcptf_organization_run_task_global_settings", "sandbox/global", id, id+"_global", fmt.Sprintf("{ task_id = %q }", id))
}
