variable "github_token" {
  type      = string
  ephemeral = true
}

resource "hcptf_oauth_client" "github" {
  name             = "github"
  service_provider = "github"
  http_url         = "https://github.com"
  api_url          = "https://api.github.com"

  # The token stays out of state. Raise the version to send a new one; workspaces stay connected.
  oauth_token_wo         = var.github_token
  oauth_token_wo_version = 1
}

resource "hcptf_workspace" "network" {
  name = "network"
  vcs_repo = {
    identifier     = "acme/infrastructure"
    oauth_token_id = hcptf_oauth_client.github.oauth_token_id
  }
}
