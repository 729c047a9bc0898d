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
