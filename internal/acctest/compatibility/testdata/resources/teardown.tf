resource "hcptf_teardown" "this" {
  workspace_id = hcptf_workspace.plain["run"].id
  when_blocked = "wait"
  timeouts     = { delete = "30m" }
}
