package examples_test

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"

var _ = register("data-sources/hcptf_ssh_key", setup{
	Prepare: func(env *acctest.Env) { env.API.CreateSSHKey("private-modules") },
})

var _ = register("resources/hcptf_ssh_key", setup{Arguments: func(*acctest.Env) string { return `deploy_key = "example"` }})
