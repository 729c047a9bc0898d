resource "hcptf_workspace" "network" {
  name = "network"
}

resource "hcptf_configuration_version" "network" {
  workspace_id = hcptf_workspace.network.id
  files        = { "main.tf" = "resource \"terraform_data\" \"vpc\" {}" }
}

# terraform apply -invoke=action.hcptf_run.preview
action "hcptf_run" "preview" {
  config {
    workspace_id = hcptf_workspace.network.id
    type         = "plan"
  }
}
