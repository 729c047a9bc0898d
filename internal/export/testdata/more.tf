# What the configuration of every resource leaves out: cycles, built-in objects and the exported organization's own settings.

resource "hcptf_agent_pool" "own" {
  name                = "own"
  organization_scoped = false
}

resource "hcptf_workspace" "on_own_pool" {
  name                    = "1st-on-own-pool"
  execution_mode          = "agent"
  agent_pool_id           = hcptf_agent_pool.own.id
  grant_agent_pool_access = true
  ssh_key_id              = hcptf_ssh_key.this.id
  tags                    = { "for" = "each", "a:b" = "c" }

  vcs_repo = {
    identifier                 = "acme/network"
    github_app_installation_id = var.installation_id
    tags_regex                 = "^v\\d+$"
  }
}

variable "installation_id" {
  type = string
}

resource "hcptf_remote_state_consumer" "back" {
  workspace_id = hcptf_workspace.plain["run"].id
  consumer_id  = hcptf_workspace.this.id
}

resource "hcptf_agent_pool" "shared" {
  name = "shared"
}

resource "hcptf_organization_default_settings" "exported" {
  default_execution_mode = "agent"
  default_agent_pool_id  = hcptf_agent_pool.shared.id
  depends_on             = [hcptf_run.this, hcptf_module.this]
}

resource "hcptf_project" "override" {
  name = "main override"
}

resource "hcptf_team_access" "fixed" {
  workspace_id = hcptf_workspace.checked.id
  team_id      = data.hcptf_team.this.id
  access       = "write"
}

resource "hcptf_notification_configuration" "mail" {
  workspace_id     = hcptf_workspace.checked.id
  name             = "Mail\n*/ $${x} \"é\""
  destination_type = "email"
  email_user_ids   = [data.hcptf_organization_member.ada.user_id]
}

data "hcptf_organization_member" "ada" {
  username = "ada"
}

resource "hcptf_policy" "sentinel" {
  name   = "always"
  policy = "# Passes.\r\nmain = rule {\r\n\ttrue\r\n}\r\n"
}

resource "hcptf_policy_set_parameter" "secret" {
  policy_set_id = hcptf_policy_set.fetched.id
  key           = "password"
  value         = "hunter2hunter2"
  sensitive     = true
}

resource "hcptf_registry_module" "public" {
  registry_name   = "public"
  namespace       = "acme"
  name            = "vpc"
  module_provider = "aws"
}
