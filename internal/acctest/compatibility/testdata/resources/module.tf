resource "hcptf_module" "this" {
  workspace_id           = hcptf_workspace.plain["module"].id
  source                 = "acme/network/aws"
  version                = "1.0.0"
  inputs                 = { size = { disks = [10, 20.5], public = true } }
  output_names           = ["zones"]
  sensitive_output_names = ["password"]
  extra_files            = { "versions.tf" = "terraform {}" }
  triggers               = { zones = hcptf_variable.plain.version_id }
  deletion_policy        = "destroy"
  timeouts               = { update = "30m" }
}
