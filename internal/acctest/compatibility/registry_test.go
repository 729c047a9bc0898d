package compatibility_test

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"

var _ = register(seed{Prepare: func(env *acctest.Env, cli *acctest.CLI) {
	env.Sandbox.AddRepository("acme/terraform-aws-network", map[string]string{"main.tf": `variable "size" {}`})
	cli.WriteFile("registry.auto.tfvars.json", acctest.JSON(acctest.Object{"registry_key": acctest.NewGPGKey(env.T)}))
}})
