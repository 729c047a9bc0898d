variable "subnet" {
  type = string
}

resource "terraform_data" "control_plane" {
  input = cidrhost(var.subnet, 10)
}

output "endpoint" {
  value = terraform_data.control_plane.output
}
