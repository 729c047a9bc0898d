resource "hcptf_ssh_key" "this" {
  name = "modules"
  key  = "example"
}
