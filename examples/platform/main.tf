# A small platform in one apply: three workspaces whose code runs in order.
# The provider takes its host, token and organization from the environment.

terraform {
  required_providers {
    hcptf = { source = "registry.terraform.io/terraformproviderhcptf/hcptf" }
  }
}

variable "revision" {
  description = "Raise this to run the app again."
  type        = string
  default     = "1"
}

locals {
  components = toset(["network", "cluster", "app"])
}

resource "hcptf_project" "platform" {
  name = "platform"
  tags = { team = "platform" }
}

# For workspaces that must run inside your own network. These three run remotely, so that the
# example needs no agent.
resource "hcptf_agent_pool" "private" {
  name                = "platform-private"
  organization_scoped = false
  allowed_project_ids = [hcptf_project.platform.id]
}

resource "hcptf_agent_token" "private" {
  agent_pool_id = hcptf_agent_pool.private.id
  description   = "platform agents"

  lifecycle {
    create_before_destroy = true
  }
}

resource "hcptf_workspace" "component" {
  for_each   = local.components
  name       = "platform-${each.key}"
  project_id = hcptf_project.platform.id
}

resource "hcptf_configuration_version" "component" {
  for_each     = local.components
  workspace_id = hcptf_workspace.component[each.key].id
  source_dir   = "${path.module}/code/${each.key}"
}

output "app_url" {
  value = hcptf_run.app.outputs.url
}

output "app_run" {
  value = hcptf_run.app.id
}
