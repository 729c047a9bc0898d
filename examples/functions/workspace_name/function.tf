resource "hcptf_workspace" "network" {
  # "prod-network"
  name = provider::hcptf::workspace_name("{stack}-{component}", { stack = "prod", component = "network" })
}
