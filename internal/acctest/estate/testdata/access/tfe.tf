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
