resource "hcptf_project" "plain" {
  name = "plain"
}

resource "hcptf_project" "full" {
  name                           = "full"
  description                    = "Short-lived environments"
  auto_destroy_activity_duration = "14d"
  tags                           = { team = "payments" }
}

resource "hcptf_project" "on_agents" {
  name                   = "on-agents"
  default_execution_mode = "agent"
  default_agent_pool_id  = hcptf_agent_pool.shared.id
}

removed {
  from = tfe_project_settings.on_agents

  lifecycle {
    destroy = false
  }
}
