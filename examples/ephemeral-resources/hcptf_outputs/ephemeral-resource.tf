ephemeral "hcptf_outputs" "database" {
  workspace = "database"
}

resource "hcptf_workspace" "app" {
  name = "app"
}

# The password passes from one workspace to the other without entering this state.
resource "hcptf_variable" "password" {
  workspace_id     = hcptf_workspace.app.id
  category         = "terraform"
  key              = "database_password"
  sensitive        = true
  value_wo         = ephemeral.hcptf_outputs.database.values.password
  value_wo_version = 1
}
