variable "password" {
  type      = string
  ephemeral = true
  default   = "replace-me"
}

resource "hcptf_workspace" "app" {
  name = "app"
}

resource "hcptf_variable" "zones" {
  workspace_id = hcptf_workspace.app.id
  category     = "terraform"
  key          = "zones"
  value        = jsonencode(["a", "b"])
  hcl          = true
}

# The value stays out of plans and state. Raise the version to send a new one.
resource "hcptf_variable" "password" {
  workspace_id     = hcptf_workspace.app.id
  category         = "env"
  key              = "PGPASSWORD"
  sensitive        = true
  value_wo         = var.password
  value_wo_version = 1
}
