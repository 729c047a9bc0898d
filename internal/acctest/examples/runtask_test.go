package examples_test

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"

var (
	_ = register("data-sources/hcptf_run_task", setup{Prepare: addScanner})
	_ = register("resources/hcptf_workspace_run_task", setup{Prepare: addScanner})
)

func addScanner(env *acctest.Env) { env.API.CreateRunTask("scanner") }
