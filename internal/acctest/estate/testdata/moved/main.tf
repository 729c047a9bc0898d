variable "given" {
  type = map(string)
}

variable "revision" {
  type    = string
  default = null
}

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

resource "hcptf_workspace" "plain" {
  name = "plain"
}

resource "hcptf_workspace" "full" {
  name                          = "full"
  description                   = "Every simple setting"
  project_id                    = hcptf_project.plain.id
  terraform_version             = "~> 1.9.0"
  working_directory             = "envs/prod"
  auto_apply                    = true
  auto_apply_run_trigger        = true
  allow_destroy_plan            = false
  speculative_enabled           = false
  assessments_enabled           = true
  structured_run_output_enabled = false
  queue_all_runs                = false
  trigger_prefixes              = ["modules", "shared"]
  source_name                   = "catalogue"
  source_url                    = "https://catalogue.example.com"
}

resource "hcptf_workspace" "vcs" {
  for_each = toset(["apply", "both", "destroy"])

  name             = "vcs-${each.key}"
  queue_all_runs   = false
  trigger_patterns = ["modules/**"]

  vcs_repo = {
    identifier         = "acme/network"
    branch             = "release"
    oauth_token_id     = var.given.oauth_token
    ingress_submodules = true
  }
}

resource "hcptf_workspace" "regex" {
  name                  = "regex"
  queue_all_runs        = false
  file_triggers_enabled = false

  vcs_repo = {
    identifier                 = "acme/network"
    github_app_installation_id = var.given.github_app
    tags_regex                 = "^v\\d+$"
  }
}

resource "hcptf_workspace" "agent" {
  name                    = "agent"
  execution_mode          = "agent"
  agent_pool_id           = hcptf_agent_pool.scoped.id
  grant_agent_pool_access = true
  global_remote_state     = false
}

resource "hcptf_workspace" "local" {
  name           = "local"
  execution_mode = "local"
}

resource "hcptf_workspace" "inherits_agents" {
  name       = "inherits-agents"
  project_id = hcptf_project.on_agents.id
}

resource "hcptf_workspace" "inherits_auto_destroy" {
  name       = "inherits-auto-destroy"
  project_id = hcptf_project.full.id
}

resource "hcptf_workspace" "tagged" {
  name       = "tagged"
  project_id = hcptf_project.full.id
  tags       = { env = "prod" }
  tag_names  = ["app", "eu:west"]
}

resource "hcptf_workspace" "additive" {
  name                   = "additive"
  tags                   = { env = "prod" }
  tag_names              = ["app"]
  ignore_additional_tags = true
}

resource "hcptf_workspace" "forced" {
  name            = "forced"
  deletion_policy = "force"
}

resource "hcptf_workspace" "dated" {
  name            = "dated"
  auto_destroy_at = "2099-01-31T18:00:00Z"
}

resource "hcptf_workspace" "idle" {
  name                           = "idle"
  auto_destroy_activity_duration = "2h"
}

resource "hcptf_variable" "plain" {
  workspace_id = hcptf_workspace.plain.id
  category     = "terraform"
  key          = "zones"
  value        = "[\"a\", \"b\"]"
  hcl          = true
  description  = "Where to run"
}

resource "hcptf_variable" "blank" {
  workspace_id = hcptf_workspace.plain.id
  category     = "env"
  key          = "BLANK"
}

resource "hcptf_variable" "sensitive" {
  workspace_id = hcptf_workspace.plain.id
  category     = "env"
  key          = "PASSWORD"
  value        = "example-password"
  sensitive    = true
}

resource "hcptf_variable" "write_only" {
  for_each = { hidden = true, shown = false }

  workspace_id     = hcptf_workspace.plain.id
  category         = "env"
  key              = upper(each.key)
  value_wo         = "example-write-only"
  value_wo_version = 3
  sensitive        = each.value
}

resource "hcptf_variable" "in_set" {
  variable_set_id = hcptf_variable_set.shared.id
  category        = "env"
  key             = "REGION"
  value           = "eu-west-1"
}

resource "hcptf_variable_set" "shared" {
  name        = "Shared"
  description = "For some workspaces"
  priority    = true
}

resource "hcptf_variable_set" "global" {
  name   = "Global"
  global = true
}

resource "hcptf_variable_set" "owned" {
  name              = "Owned"
  parent_project_id = hcptf_project.plain.id
}

resource "hcptf_workspace_variable_set" "shared" {
  variable_set_id = hcptf_variable_set.shared.id
  workspace_id    = hcptf_workspace.plain.id
}

resource "hcptf_project_variable_set" "shared" {
  variable_set_id = hcptf_variable_set.shared.id
  project_id      = hcptf_project.plain.id
}

resource "hcptf_run_trigger" "plain" {
  workspace_id  = hcptf_workspace.full.id
  sourceable_id = hcptf_workspace.plain.id
}

resource "hcptf_team_access" "fixed" {
  team_id      = var.given.team
  workspace_id = hcptf_workspace.plain.id
  access       = "write"
}

resource "hcptf_team_access" "custom" {
  team_id      = var.given.team
  workspace_id = hcptf_workspace.full.id

  permissions = {
    runs              = "plan"
    variables         = "read"
    state_versions    = "read-outputs"
    sentinel_mocks    = "none"
    workspace_locking = true
    run_tasks         = false
  }
}

resource "hcptf_team_project_access" "fixed" {
  team_id    = var.given.team
  project_id = hcptf_project.plain.id
  access     = "maintain"
}

resource "hcptf_team_project_access" "custom" {
  team_id    = var.given.team
  project_id = hcptf_project.full.id
  access     = "custom"

  project_access = {
    settings = "update"
  }

  workspace_access = {
    runs   = "apply"
    create = true
  }
}

resource "hcptf_notification_configuration" "plain" {
  workspace_id     = hcptf_workspace.plain.id
  name             = "plain"
  destination_type = "generic"
  url              = "https://hooks.example.com/plain"
  token            = "example-signing-key"
  triggers         = ["run:errored"]
}

resource "hcptf_notification_configuration" "write_only" {
  workspace_id     = hcptf_workspace.plain.id
  name             = "write-only"
  destination_type = "generic"
  url_wo           = "https://hooks.example.com/example-write-only"
  url_wo_version   = 2
  token_wo         = "example-write-only"
  token_wo_version = 4
}

resource "hcptf_notification_configuration" "email" {
  workspace_id     = hcptf_workspace.plain.id
  name             = "email"
  destination_type = "email"
  enabled          = true
}

resource "hcptf_workspace_run_task" "staged" {
  workspace_id      = hcptf_workspace.plain.id
  task_id           = var.given.task
  enforcement_level = "mandatory"
  stages            = ["pre_plan", "post_plan"]
}

resource "hcptf_workspace_run_task" "default_stage" {
  workspace_id      = hcptf_workspace.full.id
  task_id           = var.given.task
  enforcement_level = "advisory"
}

resource "hcptf_run" "apply" {
  workspace_id = hcptf_workspace.vcs["apply"].id
  revision     = var.revision
}

resource "hcptf_run" "both" {
  workspace_id = hcptf_workspace.vcs["both"].id
  revision     = var.revision
}

resource "hcptf_run" "destroy" {
  workspace_id = hcptf_workspace.vcs["destroy"].id
  revision     = var.revision
}

resource "hcptf_remote_state_consumer" "plain" {
  workspace_id = hcptf_workspace.agent.id
  consumer_id  = hcptf_workspace.plain.id
}

import {
  to = hcptf_remote_state_consumer.plain
  id = "${hcptf_workspace.agent.id}_${hcptf_workspace.plain.id}"
}

removed {
  from = tfe_project_settings.on_agents

  lifecycle {
    destroy = false
  }
}

removed {
  from = tfe_agent_pool_allowed_workspaces.scoped

  lifecycle {
    destroy = false
  }
}

removed {
  from = tfe_workspace_settings.agent

  lifecycle {
    destroy = false
  }
}
