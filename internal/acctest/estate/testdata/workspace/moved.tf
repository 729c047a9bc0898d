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
