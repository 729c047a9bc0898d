resource "hcptf_agent_pool" "shared" {
  name = "shared"
}

resource "hcptf_agent_pool" "scoped" {
  name                = "scoped"
  organization_scoped = false
}

resource "hcptf_agent_token" "site" {
  agent_pool_id = hcptf_agent_pool.shared.id
  description   = "site"
  revision      = var.revision
}
