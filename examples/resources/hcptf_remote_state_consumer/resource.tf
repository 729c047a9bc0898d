resource "hcptf_workspace" "network" {
  name = "network"

  # Terraform Enterprise can be set to start with true, which admits no list of consumers.
  global_remote_state = false
}

resource "hcptf_workspace" "app" {
  name = "app"
}

# The runs of app may read the state of network.
resource "hcptf_remote_state_consumer" "app" {
  workspace_id = hcptf_workspace.network.id
  consumer_id  = hcptf_workspace.app.id
}
