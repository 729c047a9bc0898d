data "hcptf_ssh_key" "modules" {
  name = "private-modules"
}

resource "hcptf_workspace" "app" {
  name       = "app"
  ssh_key_id = data.hcptf_ssh_key.modules.id
}
