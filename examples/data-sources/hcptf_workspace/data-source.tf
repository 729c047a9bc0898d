data "hcptf_workspace" "shared" {
  name = "shared-network"
}

output "resource_count" {
  value = data.hcptf_workspace.shared.resource_count
}
