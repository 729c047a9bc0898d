variable "given" {
  type = map(string)
}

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

resource "tfe_agent_pool" "shared" {
  name = "shared"
}

resource "tfe_agent_pool" "scoped" {
  name                = "scoped"
  organization_scoped = false
}

resource "tfe_agent_pool_allowed_workspaces" "scoped" {
  agent_pool_id         = tfe_agent_pool.scoped.id
  allowed_workspace_ids = [tfe_workspace.agent.id]
}

resource "tfe_agent_token" "site" {
  agent_pool_id = tfe_agent_pool.shared.id
  description   = "site"
}

resource "tfe_workspace" "plain" {
  name = "plain"
}

resource "tfe_workspace" "full" {
  name                          = "full"
  description                   = "Every simple setting"
  project_id                    = tfe_project.plain.id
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

resource "tfe_workspace" "vcs" {
  for_each = toset(["apply", "both", "destroy"])

  name             = "vcs-${each.key}"
  queue_all_runs   = false
  trigger_patterns = ["modules/**"]

  vcs_repo {
    identifier         = "acme/network"
    branch             = "release"
    oauth_token_id     = var.given.oauth_token
    ingress_submodules = true
  }
}

resource "tfe_workspace" "regex" {
  name                  = "regex"
  queue_all_runs        = false
  file_triggers_enabled = false

  vcs_repo {
    identifier                 = "acme/network"
    github_app_installation_id = var.given.github_app
    tags_regex                 = "^v\\d+$"
  }
}

resource "tfe_workspace" "agent" {
  name = "agent"
}

resource "tfe_workspace_settings" "agent" {
  workspace_id              = tfe_workspace.agent.id
  execution_mode            = "agent"
  agent_pool_id             = tfe_agent_pool_allowed_workspaces.scoped.agent_pool_id
  global_remote_state       = false
  remote_state_consumer_ids = [tfe_workspace.plain.id]
}

resource "tfe_workspace" "local" {
  name           = "local"
  execution_mode = "local"
}

resource "tfe_workspace" "inherits_agents" {
  name       = "inherits-agents"
  project_id = tfe_project_settings.on_agents.project_id
}

resource "tfe_workspace" "inherits_auto_destroy" {
  name       = "inherits-auto-destroy"
  project_id = tfe_project.full.id
}

resource "tfe_workspace" "tagged" {
  name       = "tagged"
  project_id = tfe_project.full.id
  tags       = { env = "prod" }
  tag_names  = ["app", "eu:west"]
}

resource "tfe_workspace" "additive" {
  name                        = "additive"
  tags                        = { env = "prod" }
  tag_names                   = ["app"]
  ignore_additional_tags      = true
  ignore_additional_tag_names = true
}

resource "tfe_workspace" "forced" {
  name         = "forced"
  force_delete = true
}

resource "tfe_workspace" "dated" {
  name            = "dated"
  auto_destroy_at = "2099-01-31T18:00:00Z"
}

resource "tfe_workspace" "idle" {
  name                           = "idle"
  auto_destroy_activity_duration = "2h"
}

resource "tfe_variable" "plain" {
  workspace_id = tfe_workspace.plain.id
  category     = "terraform"
  key          = "zones"
  value        = "[\"a\", \"b\"]"
  hcl          = true
  description  = "Where to run"
}

resource "tfe_variable" "blank" {
  workspace_id = tfe_workspace.plain.id
  category     = "env"
  key          = "BLANK"
}

resource "tfe_variable" "sensitive" {
  workspace_id = tfe_workspace.plain.id
  category     = "env"
  key          = "PASSWORD"
  value        = "example-password"
  sensitive    = true
}

resource "tfe_variable" "write_only" {
  for_each = { hidden = true, shown = false }

  workspace_id     = tfe_workspace.plain.id
  category         = "env"
  key              = upper(each.key)
  value_wo         = "example-write-only"
  value_wo_version = 3
  sensitive        = each.value
}

resource "tfe_variable" "in_set" {
  variable_set_id = tfe_variable_set.shared.id
  category        = "env"
  key             = "REGION"
  value           = "eu-west-1"
}

resource "tfe_variable_set" "shared" {
  name        = "Shared"
  description = "For some workspaces"
  priority    = true
}

resource "tfe_variable_set" "global" {
  name   = "Global"
  global = true
}

resource "tfe_variable_set" "owned" {
  name              = "Owned"
  parent_project_id = tfe_project.plain.id
}

resource "tfe_workspace_variable_set" "shared" {
  variable_set_id = tfe_variable_set.shared.id
  workspace_id    = tfe_workspace.plain.id
}

resource "tfe_project_variable_set" "shared" {
  variable_set_id = tfe_variable_set.shared.id
  project_id      = tfe_project.plain.id
}

resource "tfe_run_trigger" "plain" {
  workspace_id  = tfe_workspace.full.id
  sourceable_id = tfe_workspace.plain.id
}

resource "tfe_team_access" "fixed" {
  team_id      = var.given.team
  workspace_id = tfe_workspace.plain.id
  access       = "write"
}

resource "tfe_team_access" "custom" {
  team_id      = var.given.team
  workspace_id = tfe_workspace.full.id

  permissions {
    runs              = "plan"
    variables         = "read"
    state_versions    = "read-outputs"
    sentinel_mocks    = "none"
    workspace_locking = true
    run_tasks         = false
  }
}

resource "tfe_team_project_access" "fixed" {
  team_id    = var.given.team
  project_id = tfe_project.plain.id
  access     = "maintain"
}

resource "tfe_team_project_access" "custom" {
  team_id    = var.given.team
  project_id = tfe_project.full.id
  access     = "custom"

  project_access {
    settings = "update"
  }

  workspace_access {
    runs   = "apply"
    create = true
  }
}

resource "tfe_notification_configuration" "plain" {
  workspace_id     = tfe_workspace.plain.id
  name             = "plain"
  destination_type = "generic"
  url              = "https://hooks.example.com/plain"
  token            = "example-signing-key"
  triggers         = ["run:errored"]
}

resource "tfe_notification_configuration" "write_only" {
  workspace_id     = tfe_workspace.plain.id
  name             = "write-only"
  destination_type = "generic"
  url_wo           = "https://hooks.example.com/example-write-only"
  url_wo_version   = 2
  token_wo         = "example-write-only"
  token_wo_version = 4
}

resource "tfe_notification_configuration" "email" {
  workspace_id     = tfe_workspace.plain.id
  name             = "email"
  destination_type = "email"
  enabled          = true
}

resource "tfe_workspace_run_task" "staged" {
  workspace_id      = tfe_workspace.plain.id
  task_id           = var.given.task
  enforcement_level = "mandatory"
  stages            = ["pre_plan", "post_plan"]
}

resource "tfe_workspace_run_task" "default_stage" {
  workspace_id      = tfe_workspace.full.id
  task_id           = var.given.task
  enforcement_level = "advisory"
}

resource "tfe_workspace_run" "apply" {
  workspace_id = tfe_workspace.vcs["apply"].id

  apply {
    manual_confirm = false
  }
}

resource "tfe_workspace_run" "both" {
  workspace_id = tfe_workspace.vcs["both"].id

  apply {
    manual_confirm = false
    wait_for_run   = false
  }

  destroy {
    manual_confirm = false
  }
}

# This one has no run, and a made-up ID.
resource "tfe_workspace_run" "destroy" {
  workspace_id = tfe_workspace.vcs["destroy"].id

  destroy {
    manual_confirm = false
  }
}
