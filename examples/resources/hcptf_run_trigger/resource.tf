resource "hcptf_workspace" "network" {
  name = "network"
}

resource "hcptf_workspace" "app" {
  name                   = "app"
  auto_apply_run_trigger = true
}

# Each apply in network queues a run in app.
resource "hcptf_run_trigger" "app" {
  workspace_id  = hcptf_workspace.app.id
  sourceable_id = hcptf_workspace.network.id
}
