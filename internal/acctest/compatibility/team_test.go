package compatibility_test

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"

var _ = register(seed{Prepare: func(env *acctest.Env, _ *acctest.CLI) { env.AddMember("ada") }})
