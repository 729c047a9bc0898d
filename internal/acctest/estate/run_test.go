package estate_test

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

var _ = register(domain{
	Given: func(env *acctest.Env) map[string]string {
		env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
		return nil
	},
	Revised: []string{"hcptf_run.apply", "hcptf_run.both", "hcptf_run.destroy"},
})
