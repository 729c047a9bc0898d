resource "tfe_agent_pool_allowed_workspaces" "scoped" {
  agent_pool_id         = tfe_agent_pool.scoped.id
  allowed_workspace_ids = [tfe_workspace.agent.id]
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
