resource "tfe_organization" "bare" {
  name  = "moved-bare-organization"
  email = "bare@example.com"
}

resource "tfe_organization" "tuned" {
  name                                = "moved-tuned-organization"
  email                               = "tuned@example.com"
  session_timeout_minutes             = 480
  session_remember_minutes            = 1440
  owners_team_saml_role_id            = "admins"
  cost_estimation_enabled             = true
  assessments_enforced                = true
  allow_force_delete_workspaces       = true
  speculative_plan_management_enabled = false
  enforce_hyok                        = true
  stacks_enabled                      = true
  max_ttl_enabled                     = true
}

resource "tfe_agent_pool" "organization_default" {
  organization = tfe_organization.tuned.id
  name         = "default"
}

resource "tfe_organization_default_settings" "on_agents" {
  organization           = tfe_organization.tuned.name
  default_execution_mode = "agent"
  default_agent_pool_id  = tfe_agent_pool.organization_default.id
}

resource "tfe_organization_default_settings" "local" {
  organization           = tfe_organization.bare.name
  default_execution_mode = "local"
}
