resource "hcptf_agent_pool" "build" {
  name = "build"
}

data "hcptf_agent_pool_demand" "build" {
  agent_pool_id = hcptf_agent_pool.build.id
  min_agents    = 1
  max_agents    = 10
}

output "desired_agents" {
  value = data.hcptf_agent_pool_demand.build.desired_agents
}
