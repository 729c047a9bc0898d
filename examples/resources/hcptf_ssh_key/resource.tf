variable "deploy_key" {
  type      = string
  ephemeral = true
}

resource "hcptf_ssh_key" "modules" {
  name = "private-modules"

  # The key stays out of state. Raise the version to replace it.
  key_wo         = var.deploy_key
  key_wo_version = 1

  # Workspaces get the new key before the old one is deleted.
  lifecycle {
    create_before_destroy = true
  }
}

resource "hcptf_workspace" "app" {
  name       = "app"
  ssh_key_id = hcptf_ssh_key.modules.id
}
