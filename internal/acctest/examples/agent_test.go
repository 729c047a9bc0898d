package examples_test

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"

var (
	_ = register("data-sources/hcptf_agent_pool", setup{
		Prepare: func(env *acctest.Env) { env.NewPool("shared") },
	})
	_ = register("resources/hcptf_agent_pool", setup{FeedsLists: true})
)
