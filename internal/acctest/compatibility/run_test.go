package compatibility_test

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

var _ = register(seed{Prepare: func(env *acctest.Env, _ *acctest.CLI) {
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{Outputs: map[string]sandbox.Output{
		"zones": {Value: `["a","b"]`, Type: `["list","string"]`}, "password": {Value: `"example"`, Sensitive: true},
	}})
}})
