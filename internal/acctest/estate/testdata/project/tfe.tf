resource "tfe_project" "plain" {
  name = "plain"
}

resource "tfe_project" "full" {
  name                           = "full"
  description                    = "Short-lived environments"
  auto_destroy_activity_duration = "14d"
  tags                           = { team = "payments" }
}

resource "tfe_project" "on_agents" {
  name = "on-agents"
}

resource "tfe_project_settings" "on_agents" {
  project_id             = tfe_project.on_agents.id
  default_execution_mode = "agent"
  default_agent_pool_id  = tfe_agent_pool.shared.id
}
