data "hcptf_workspace_health" "network" {
  workspace = "shared-network"
}

check "network" {
  assert {
    condition     = data.hcptf_workspace_health.network.status != "unhealthy"
    error_message = "The network has drifted, or fails a check."
  }
}
