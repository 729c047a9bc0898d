resource "hcptf_agent_pool" "build" {
  name = "build"
}

# A new revision rotates the token. The new one exists before the old one is revoked.
resource "hcptf_agent_token" "east" {
  agent_pool_id = hcptf_agent_pool.build.id
  description   = "east"
  revision      = "1"

  lifecycle {
    create_before_destroy = true
  }
}

output "token" {
  value     = hcptf_agent_token.east.token
  sensitive = true
}
