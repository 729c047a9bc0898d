terraform {
  required_providers {
    tfe = { source = "hashicorp/tfe" }
  }
}

variable "given" {
  type = map(string)
}

provider "tfe" {
  alias        = "other"
  organization = "other"
}

locals {
  teams = {
    web = { mode = "local", repo = null }
    api = { mode = null, repo = { name = "acme/network", branch = "main" } }
  }
}

resource "tfe_project" "apps" {
  name = "apps"
}

resource "tfe_project_settings" "apps" {
  project_id             = tfe_project.apps.id
  default_execution_mode = "remote"
}

resource "tfe_workspace" "team" {
  for_each = local.teams

  name           = "team-${each.key}"
  project_id     = tfe_project_settings.apps.project_id
  queue_all_runs = false

  dynamic "vcs_repo" {
    for_each = each.value.repo[*]
    iterator = repo

    content {
      identifier     = repo.value.name
      branch         = repo.value.branch
      oauth_token_id = var.given.oauth_token
    }
  }
}

resource "tfe_workspace_settings" "team" {
  for_each = { for name, team in local.teams : name => team if team.mode != null }

  workspace_id   = tfe_workspace.team[each.key].id
  execution_mode = each.value.mode
}

resource "tfe_agent_pool" "site" {
  name                = "site"
  organization_scoped = false
}

resource "tfe_agent_pool_allowed_workspaces" "site" {
  agent_pool_id         = tfe_agent_pool.site.id
  allowed_workspace_ids = tfe_workspace.onsite[*].id
}

resource "tfe_workspace" "onsite" {
  count = 2
  name  = "onsite-${count.index}"
}

resource "tfe_workspace_settings" "onsite" {
  count = length(tfe_workspace.onsite)

  workspace_id              = tfe_workspace.onsite[count.index].id
  execution_mode            = "agent"
  agent_pool_id             = tfe_agent_pool.site.id
  remote_state_consumer_ids = [module.app.workspace.id]

  depends_on = [tfe_agent_pool_allowed_workspaces.site]
}

resource "tfe_workspace_run" "api" {
  workspace_id = tfe_workspace.team["api"].id

  apply {
    manual_confirm = false
  }

  destroy {
    manual_confirm = false
  }
}

resource "tfe_workspace_run" "last" {
  workspace_id = tfe_workspace.onsite[0].id

  destroy {
    manual_confirm = false
  }
}

data "tfe_outputs" "api" {
  workspace  = tfe_workspace.team["api"].name
  depends_on = [tfe_workspace.team]
}

data "tfe_workspace_ids" "none" {
  tag_names = compact([""])
}

data "tfe_project" "apps" {
  name       = tfe_project.apps.name
  depends_on = [tfe_workspace.team]
}

resource "tfe_variable_set" "apps" {
  name          = "apps"
  workspace_ids = data.tfe_project.apps.workspace_ids
}

module "app" {
  source = "./app"
  providers = {
    tfe         = tfe
    tfe.faraway = tfe.other
  }
}

output "summary" {
  sensitive = true
  value = {
    branches  = { for name, w in tfe_workspace.team : name => try(w.vcs_repo[0].branch, "none") }
    repos     = [for w in tfe_workspace.team : length(w.vcs_repo)]
    modes     = tfe_workspace_settings.onsite[*].execution_mode
    inherited = module.app.workspace.execution_mode
    resources = tfe_workspace.onsite[1].resource_count
    outputs   = keys(data.tfe_outputs.api.values)
    members   = data.tfe_project.apps.workspace_names
    found     = data.tfe_workspace_ids.none.full_names
  }
}
