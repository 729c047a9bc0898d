package examples_test

import (
	"fmt"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var (
	_ = register("resources/hcptf_organization_run_task", setup{
		Arguments: func(env *acctest.Env) string { return serveScanner(env) + "\nsigning_key = \"example\"" },
	})
	_ = register("resources/hcptf_organization_run_task_global_settings", setup{Arguments: serveScanner})
)

func serveScanner(env *acctest.Env) string { return fmt.Sprintf("scanner_url = %q", env.Receiver(nil)) }
