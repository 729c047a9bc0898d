data "hcptf_workspaces" "production" {
  name = "app-*"
  tags = { env = "prod" }
}

resource "hcptf_variable" "log_level" {
  for_each = data.hcptf_workspaces.production.ids

  workspace_id = each.value
  category     = "env"
  key          = "TF_LOG"
  value        = "warn"
}
