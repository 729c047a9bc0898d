package examples_test

import (
	"fmt"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var (
	_ = register("resources/hcptf_registry_module", setup{Arguments: connectModuleRepository})
	_ = register("resources/hcptf_no_code_module", setup{Arguments: connectModuleRepository})
	_ = register("resources/hcptf_registry_gpg_key", setup{Arguments: func(env *acctest.Env) string {
		return fmt.Sprintf("public_key = %q", acctest.NewGPGKey(env.T))
	}})
	_ = register("data-sources/hcptf_registry_module", setup{Prepare: func(env *acctest.Env) { env.API.PublishModule("network", "1.0.0") }})
	_ = register("data-sources/hcptf_registry_provider", setup{Prepare: func(env *acctest.Env) {
		env.API.Create(env.API.In("registry-providers"), "registry-providers",
			fmt.Sprintf(`{"registry-name":"private","namespace":%q,"name":"widget"}`, env.Organization))
	}})
)

func connectModuleRepository(env *acctest.Env) string {
	env.Sandbox.AddRepository("acme/terraform-aws-network", map[string]string{"main.tf": `variable "size" {}`})
	env.Sandbox.AddRepository("acme/modules", map[string]string{"queue/main.tf": ""})
	return fmt.Sprintf("oauth_token_id = %q", env.API.List(env.API.In("oauth-tokens"))[0].ID())
}
