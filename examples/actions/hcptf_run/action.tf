resource "hcptf_workspace" "network" {
  name = "network"
}

resource "hcptf_configuration_version" "network" {
  workspace_id = hcptf_workspace.network.id
  files        = { "main.tf" = "resource \"terraform_data\" \"vpc\" {}" }
}

# Replaces one resource, with the code that was uploaded last. An invocation uploads nothing, so
# it cannot preview an edit: the data source hcptf_plan does that.
#
# terraform apply -invoke=action.hcptf_run.rebuild
action "hcptf_run" "rebuild" {
  config {
    workspace_id  = hcptf_workspace.network.id
    replace_addrs = ["terraform_data.vpc"]
  }
}
