package estate_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(domain{
	Listed: 1,
})

func TestImportsRunTriggers(t *testing.T) {
	env := acctest.NewSandbox(t)
	objects := existing(env)
	byIdentity := fmt.Sprintf("{ id = %q }", objects["tfe_run_trigger.plain"].ID())
	env.ExpectImport("hcptf_run_trigger", append(idsOf(objects, "tfe_run_trigger"), byIdentity)...)
}

func TestImportSaysWhatIsWrongWithTheIDOfARunTrigger(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspace := env.API.CreateWorkspace("app")
	expectBadImports(env, "hcptf_run_trigger", []badImport{
		{workspace, "not of a form.*rt-ID"},
	})
}

func TestQueryFiltersRunTriggers(t *testing.T) {
	acctest.RequireTerraform(t, "1.14")
	env := acctest.NewSandbox(t)
	objects := existing(env)
	expectQueries(env, "hcptf_run_trigger", []queryCase{
		{"", "plain -> full"},
		{idArgument(objects, "workspace_id", "tfe_workspace.full"), "plain -> full"},
		{idArgument(objects, "workspace_id", "tfe_workspace.plain"), ""},
		{idArgument(objects, "project_id", "tfe_project.plain"), "plain -> full"},
		{idArgument(objects, "project_id", "tfe_project.full"), ""},
	})
}
