resource "hcptf_run_trigger" "this" {
  workspace_id  = hcptf_workspace.plain["run"].id
  sourceable_id = hcptf_workspace.this.id
}
