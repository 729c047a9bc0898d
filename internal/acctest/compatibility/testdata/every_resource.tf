variable "oauth_token_id" {
  type = string
}

data "hcptf_team" "this" {
  name = "developers"
}

data "hcptf_run_task" "this" {
  name = "scanner"
}

resource "hcptf_project" "this" {
  name                           = "payments"
  description                    = "Every setting"
  auto_destroy_activity_duration = "14d"
  default_execution_mode         = "remote"
  tags                           = { team = "payments" }
}

resource "hcptf_agent_pool" "this" {
  name                   = "build"
  organization_scoped    = false
  allowed_project_ids    = [hcptf_project.this.id]
  excluded_workspace_ids = [hcptf_workspace.plain["run"].id]
}

resource "hcptf_agent_token" "this" {
  agent_pool_id = hcptf_agent_pool.this.id
  description   = "east"
  revision      = "1"
}

resource "hcptf_agent_tokens_exclusive" "this" {
  agent_pool_id = hcptf_agent_pool.this.id
  token_ids     = [hcptf_agent_token.this.id]
}

resource "hcptf_workspace" "plain" {
  for_each = toset(["run", "module"])

  name = each.key
}

resource "hcptf_workspace" "this" {
  name              = "network"
  description       = "Every setting"
  project_id        = hcptf_project.this.id
  terraform_version = "~> 1.9.0"
  working_directory = "network"
  execution_mode    = "agent"
  agent_pool_id     = hcptf_agent_pool.this.id
  auto_destroy_at   = "2099-01-31T18:00:00Z"
  trigger_patterns  = ["network/**"]
  tags              = { env = "prod" }
  tag_names         = ["network"]
  source_name       = "catalogue"
  source_url        = "https://catalogue.example.com"
  deletion_policy   = "force"

  vcs_repo = {
    identifier     = "acme/network"
    branch         = "release"
    oauth_token_id = var.oauth_token_id
  }
}

resource "hcptf_variable" "plain" {
  workspace_id = hcptf_workspace.this.id
  category     = "terraform"
  key          = "zones"
  value        = jsonencode(["a", "b"])
  hcl          = true
}

resource "hcptf_variable" "write_only" {
  variable_set_id  = hcptf_variable_set.this.id
  category         = "env"
  key              = "PASSWORD"
  sensitive        = true
  value_wo         = "example"
  value_wo_version = 2
}

resource "hcptf_variable_set" "this" {
  name              = "Shared"
  priority          = true
  parent_project_id = hcptf_project.this.id
}

resource "hcptf_workspace_variable_set" "this" {
  workspace_id    = hcptf_workspace.this.id
  variable_set_id = hcptf_variable_set.this.id
}

resource "hcptf_project_variable_set" "this" {
  project_id      = hcptf_project.this.id
  variable_set_id = hcptf_variable_set.this.id
}

resource "hcptf_run_trigger" "this" {
  workspace_id  = hcptf_workspace.plain["run"].id
  sourceable_id = hcptf_workspace.this.id
}

resource "hcptf_remote_state_consumer" "this" {
  workspace_id = hcptf_workspace.this.id
  consumer_id  = hcptf_workspace.plain["run"].id
}

resource "hcptf_team_access" "this" {
  workspace_id = hcptf_workspace.this.id
  team_id      = data.hcptf_team.this.id
  permissions  = { runs = "plan" }
}

resource "hcptf_team_project_access" "this" {
  project_id       = hcptf_project.this.id
  team_id          = data.hcptf_team.this.id
  access           = "custom"
  project_access   = { variable_sets = "read" }
  workspace_access = { runs = "apply" }
}

resource "hcptf_notification_configuration" "this" {
  workspace_id     = hcptf_workspace.this.id
  name             = "Failures"
  destination_type = "generic"
  triggers         = ["run:errored"]
  url              = "https://hooks.example.com/failures"
  token_wo         = "example"
  token_wo_version = 1
}

resource "hcptf_workspace_run_task" "this" {
  workspace_id      = hcptf_workspace.this.id
  task_id           = data.hcptf_run_task.this.id
  enforcement_level = "advisory"
  stages            = ["post_plan"]
}

resource "hcptf_configuration_version" "this" {
  workspace_id = hcptf_workspace.plain["run"].id
  files        = { "main.tf" = "variable \"size\" {}" }
  revision     = "1"
}

resource "hcptf_run" "this" {
  workspace_id              = hcptf_workspace.plain["run"].id
  configuration_version_id  = hcptf_configuration_version.this.id
  revision                  = "1"
  triggers                  = { zones = hcptf_variable.plain.version_id }
  variables                 = { size = { disks = [10, 20.5], public = true } }
  target_addrs              = ["terraform_data.app"]
  message                   = "Every setting"
  max_resource_destructions = 0
  rerun_after               = "24h"
  timeouts                  = { create = "30m" }
}

resource "hcptf_teardown" "this" {
  workspace_id = hcptf_workspace.plain["run"].id
  when_blocked = "wait"
  timeouts     = { delete = "30m" }
}

resource "hcptf_module" "this" {
  workspace_id           = hcptf_workspace.plain["module"].id
  source                 = "acme/network/aws"
  version                = "1.0.0"
  inputs                 = { size = { disks = [10, 20.5], public = true } }
  output_names           = ["zones"]
  sensitive_output_names = ["password"]
  extra_files            = { "versions.tf" = "terraform {}" }
  triggers               = { zones = hcptf_variable.plain.version_id }
  deletion_policy        = "destroy"
  timeouts               = { update = "30m" }
}
