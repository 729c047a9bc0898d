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
