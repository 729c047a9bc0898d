resource "hcptf_oauth_client" "github" {
  name                = "github"
  service_provider    = "github"
  http_url            = "https://github.com"
  api_url             = "https://api.github.com"
  oauth_token         = "example-access-token"
  organization_scoped = false
}

resource "hcptf_oauth_client" "unnamed" {
  service_provider = "ado_server"
  http_url         = "https://ado.example.com"
  api_url          = "https://ado.example.com"
  oauth_token      = "example-access-token"
  private_key      = "example-private-key"
}

resource "hcptf_oauth_client" "bitbucket" {
  name             = "bitbucket"
  service_provider = "bitbucket_data_center"
  http_url         = "https://bitbucket.example.com"
  api_url          = "https://bitbucket.example.com"
  key              = "example-consumer-key"
  secret           = "example-link-secret"
  rsa_public_key   = "example-public-key"
}

resource "hcptf_project_oauth_client" "github" {
  project_id      = var.given.connected_project
  oauth_client_id = hcptf_oauth_client.github.id
}

resource "hcptf_ssh_key" "plain" {
  name = "plain"
  key  = "example-ssh-key"
}

resource "hcptf_ssh_key" "write_only" {
  name           = "write-only"
  key_wo         = "example-write-only"
  key_wo_version = 3
}
