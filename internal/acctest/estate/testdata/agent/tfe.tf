resource "tfe_agent_pool" "shared" {
  name = "shared"
}

resource "tfe_agent_pool" "scoped" {
  name                = "scoped"
  organization_scoped = false
}

resource "tfe_agent_token" "site" {
  agent_pool_id = tfe_agent_pool.shared.id
  description   = "site"
}
