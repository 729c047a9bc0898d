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
