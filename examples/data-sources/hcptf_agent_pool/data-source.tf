data "hcptf_agent_pool" "shared" {
  name = "shared"
}

resource "hcptf_workspace" "app" {
  name           = "app"
  execution_mode = "agent"
  agent_pool_id  = data.hcptf_agent_pool.shared.id
}
