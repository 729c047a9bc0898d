package examples_test

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var (
	_ = register("resources/hcptf_oauth_client", setup{Arguments: giveGitHubToken})
	_ = register("resources/hcptf_project_oauth_client", setup{Arguments: giveGitHubToken})
	_ = register("data-sources/hcptf_oauth_client", setup{Prepare: func(env *acctest.Env) { env.API.CreateOAuthClient("github") }})
	_ = register("data-sources/hcptf_github_app_installation", setup{
		Arguments: func(*acctest.Env) string { return `github_organization = "sandbox"` },
	})
)

func giveGitHubToken(env *acctest.Env) string {
	env.Sandbox.AddRepository("acme/infrastructure", map[string]string{"main.tf": ""})
	return `github_token = "example"`
}
