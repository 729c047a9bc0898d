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
