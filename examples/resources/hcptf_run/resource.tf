resource "hcptf_workspace" "network" {
  name = "network"
}

resource "hcptf_variable" "cidr" {
  workspace_id = hcptf_workspace.network.id
  category     = "terraform"
  key          = "cidr"
  value        = "10.0.0.0/16"
}

resource "hcptf_configuration_version" "network" {
  workspace_id = hcptf_workspace.network.id
  files = {
    "main.tf" = <<-EOT
      variable "cidr" {}
      output "subnet" { value = cidrsubnet(var.cidr, 8, 1) }
    EOT
  }
}

# New code, a new value of the variable or a new revision starts one run.
resource "hcptf_run" "network" {
  workspace_id             = hcptf_workspace.network.id
  configuration_version_id = hcptf_configuration_version.network.id
  revision                 = "1"
  triggers                 = { cidr = hcptf_variable.cidr.value_id }

  max_resource_destructions = 0
  timeouts                  = { create = "30m" }
}

output "subnet" {
  value = hcptf_run.network.outputs.subnet
}
