package compatibility_test

import (
	"fmt"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(seed{Prepare: func(env *acctest.Env, cli *acctest.CLI) {
	env.Sandbox.AddRepository("acme/network", map[string]string{"main.tf": ""})
	cli.WriteFile("workspace.auto.tfvars", fmt.Sprintf("oauth_token_id = %q\n", env.Sandbox.OAuthTokenID()))
}})
