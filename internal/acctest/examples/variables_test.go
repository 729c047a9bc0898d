package examples_test

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"

var (
	_ = register("data-sources/hcptf_variables", setup{
		Prepare: func(env *acctest.Env) { env.API.CreateNamed("varsets", "Cloud credentials") },
	})
	_ = register("resources/hcptf_variable_set", setup{FeedsLists: true})
)
