# One piece of code for many workspaces, reviewed in the outer plan and rolled out in two waves.
# The provider takes its host, token and organization from the environment.

terraform {
  required_providers {
    hcptf = { source = "registry.terraform.io/terraformproviderhcptf/hcptf" }
  }
}

variable "check_drift" {
  description = "Plan in every workspace, even where nothing has changed."
  type        = bool
  default     = false
}

locals {
  code       = "${path.module}/code"
  first_wave = { shop-staging = "small" }
  last_wave  = { shop-east = "large", shop-west = "large" }
  sizes      = merge(local.first_wave, local.last_wave)
}

# Only local values and variables feed it, so Terraform never puts it off until the apply.
data "hcptf_plan" "shop" {
  for_each   = local.sizes
  workspace  = each.key
  source_dir = local.code
  variables  = { size = each.value }
  always     = var.check_drift
}

resource "hcptf_workspace" "shop" {
  for_each = local.sizes
  name     = each.key
}

resource "hcptf_variable" "size" {
  for_each     = local.sizes
  workspace_id = hcptf_workspace.shop[each.key].id
  category     = "terraform"
  key          = "size"
  value        = each.value
}

resource "hcptf_configuration_version" "shop" {
  for_each      = local.sizes
  workspace_id  = hcptf_workspace.shop[each.key].id
  source_dir    = local.code
  expected_hash = data.hcptf_plan.shop[each.key].content_hash
}

resource "hcptf_run" "first_wave" {
  for_each                 = local.first_wave
  workspace_id             = hcptf_workspace.shop[each.key].id
  configuration_version_id = hcptf_configuration_version.shop[each.key].id
  triggers                 = { size = hcptf_variable.size[each.key].value }
  approved_plan            = data.hcptf_plan.shop[each.key].approval
}

resource "hcptf_run" "last_wave" {
  for_each                 = local.last_wave
  workspace_id             = hcptf_workspace.shop[each.key].id
  configuration_version_id = hcptf_configuration_version.shop[each.key].id
  triggers                 = { size = hcptf_variable.size[each.key].value }
  approved_plan            = data.hcptf_plan.shop[each.key].approval

  # None of these starts until every run of the first wave has succeeded.
  depends_on = [hcptf_run.first_wave]
}
