data "hcptf_oauth_client" "github" {
  name = "github"
}

output "oauth_token_id" {
  value = data.hcptf_oauth_client.github.oauth_token_id
}
