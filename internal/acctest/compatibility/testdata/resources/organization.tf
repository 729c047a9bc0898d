resource "hcptf_organization" "this" {
  name                          = "every-setting"
  email                         = "platform@example.com"
  session_timeout_minutes       = 480
  session_remember_minutes      = 1440
  owners_team_saml_role_id      = "admins"
  cost_estimation_enabled       = true
  allow_force_delete_workspaces = true
  deletion_policy               = "force"
}

resource "hcptf_agent_pool" "organization_default" {
  organization = hcptf_organization.this.name
  name         = "default"
}

resource "hcptf_organization_default_settings" "this" {
  organization           = hcptf_organization.this.name
  default_execution_mode = "agent"
  default_agent_pool_id  = hcptf_agent_pool.organization_default.id
}
