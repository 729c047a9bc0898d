package examples_test

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var (
	_ = register("resources/hcptf_policy_set_parameter", setup{FeedsLists: true})
	_ = register("data-sources/hcptf_policy_set", setup{Prepare: func(env *acctest.Env) { env.API.CreateNamed("policy-sets", "security") }})
)
