resource "hcptf_run" "this" {
  workspace_id              = hcptf_workspace.plain["run"].id
  configuration_version_id  = hcptf_configuration_version.this.id
  revision                  = "1"
  triggers                  = { zones = hcptf_variable.plain.version_id }
  variables                 = { size = { disks = [10, 20.5], public = true } }
  target_addrs              = ["terraform_data.app"]
  message                   = "Every setting"
  max_resource_destructions = 0
  rerun_after               = "24h"
  timeouts                  = { create = "30m" }
}
