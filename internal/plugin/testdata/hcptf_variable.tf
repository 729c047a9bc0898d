variable "text" {
  default = "first"
}

resource "hcptf_workspace" "app" {
  name = "app"
}

resource "hcptf_variable" "plain" {
  workspace_id = hcptf_workspace.app.id
  category     = "terraform"
  key          = "region"
  value        = var.text
}

resource "hcptf_variable" "sensitive" {
  workspace_id = hcptf_workspace.app.id
  category     = "env"
  key          = "PASSWORD"
  value        = var.text
  sensitive    = true
}
