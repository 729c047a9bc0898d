resource "hcptf_variable_set" "credentials" {
  name = "Cloud credentials"
}

resource "hcptf_workspace" "app" {
  name = "app"
}

resource "hcptf_workspace_variable_set" "credentials" {
  workspace_id    = hcptf_workspace.app.id
  variable_set_id = hcptf_variable_set.credentials.id
}
