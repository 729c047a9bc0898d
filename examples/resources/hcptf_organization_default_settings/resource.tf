resource "hcptf_agent_pool" "datacenter" {
  name = "datacenter"
}

# Workspaces run on these agents, unless they or their project say otherwise.
resource "hcptf_organization_default_settings" "this" {
  default_execution_mode = "agent"
  default_agent_pool_id  = hcptf_agent_pool.datacenter.id
}
