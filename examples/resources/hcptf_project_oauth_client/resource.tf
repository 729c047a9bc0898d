variable "github_token" {
  type      = string
  ephemeral = true
}

resource "hcptf_oauth_client" "github" {
  name                   = "github"
  service_provider       = "github"
  http_url               = "https://github.com"
  api_url                = "https://api.github.com"
  oauth_token_wo         = var.github_token
  oauth_token_wo_version = 1
  organization_scoped    = false
}

resource "hcptf_project" "payments" {
  name = "payments"
}

# Give the project's workspaces a depends_on for this, since they cannot connect before it exists.
resource "hcptf_project_oauth_client" "payments" {
  project_id      = hcptf_project.payments.id
  oauth_client_id = hcptf_oauth_client.github.id
}
