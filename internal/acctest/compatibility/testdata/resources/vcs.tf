resource "hcptf_oauth_client" "this" {
  name                   = "bitbucket"
  service_provider       = "bitbucket_data_center"
  http_url               = "https://bitbucket.example.com"
  api_url                = "https://bitbucket.example.com"
  key                    = "example"
  secret                 = "example"
  rsa_public_key         = "example"
  oauth_token_wo         = "example"
  oauth_token_wo_version = 1
  organization_scoped    = false
}

resource "hcptf_project_oauth_client" "this" {
  project_id      = hcptf_project.this.id
  oauth_client_id = hcptf_oauth_client.this.id
}
