locals {
  name = "app"
  code = { "main.tf" = "resource \"terraform_data\" \"database\" {}" }
}

# It refers to no resource, so it is always read during the plan.
data "hcptf_plan" "app" {
  workspace = local.name
  files     = local.code
}

resource "hcptf_workspace" "app" {
  name = local.name
}

resource "hcptf_configuration_version" "app" {
  workspace_id = hcptf_workspace.app.id
  files        = local.code
}

resource "hcptf_run" "app" {
  workspace_id             = hcptf_workspace.app.id
  configuration_version_id = hcptf_configuration_version.app.id
  approved_plan            = data.hcptf_plan.app.approval
}
