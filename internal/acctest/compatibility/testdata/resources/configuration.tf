resource "hcptf_configuration_version" "this" {
  workspace_id = hcptf_workspace.plain["run"].id
  files        = { "main.tf" = "variable \"size\" {}" }
  revision     = "1"
}
