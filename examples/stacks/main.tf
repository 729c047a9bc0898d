terraform {
  required_providers {
    hcptf = { source = "registry.terraform.io/terraformproviderhcptf/hcptf" }
  }
}

locals {
  instances = merge([
    for stack, settings in var.stacks : {
      for component, inputs in settings.components : "${stack}/${component}" => {
        stack          = stack
        component      = component
        inputs         = inputs
        execution_mode = settings.execution_mode
      }
    }
  ]...)
}

resource "hcptf_project" "stacks" {
  name           = "${var.prefix}-stacks"
  adopt_existing = true
}

resource "hcptf_workspace" "instance" {
  for_each = local.instances

  name = provider::hcptf::workspace_name("{prefix}-{stack}-{component}", {
    prefix    = var.prefix
    stack     = each.value.stack
    component = each.value.component
  })
  project_id     = hcptf_project.stacks.id
  execution_mode = each.value.execution_mode

  # `init` creates a workspace that is missing, so it may be there first.
  adopt_existing = true
}
