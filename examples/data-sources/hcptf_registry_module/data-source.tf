data "hcptf_registry_module" "network" {
  name            = "network"
  module_provider = "aws"
}

output "usable_versions" {
  value = [for v in data.hcptf_registry_module.network.version_statuses : v.version if v.status == "ok"]
}
