resource "hcptf_run_trigger" "plain" {
  workspace_id  = hcptf_workspace.full.id
  sourceable_id = hcptf_workspace.plain.id
}
