package examples_test

import (
	"fmt"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var (
	_ = register("data-sources/hcptf_workspace", setup{Prepare: addSharedNetwork})
	_ = register("data-sources/hcptf_workspace_health", setup{Prepare: addSharedNetwork})
	_ = register("data-sources/hcptf_workspaces", setup{Prepare: addProductionWorkspace, FeedsLists: true})
	_ = register("resources/hcptf_workspace", setup{Arguments: connectRepository})
)

func addSharedNetwork(env *acctest.Env) { env.API.CreateWorkspace("shared-network") }

func addProductionWorkspace(env *acctest.Env) {
	env.API.AddTag("workspaces/"+env.API.CreateWorkspace("app-web"), "env", "prod")
}

func connectRepository(env *acctest.Env) string {
	env.Sandbox.AddRepository("acme/infrastructure", map[string]string{"main.tf": ""})
	return fmt.Sprintf("oauth_token_id = %q", env.API.List(env.API.In("oauth-tokens"))[0].ID())
}
