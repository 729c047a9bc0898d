variable "size" {
  type = number
}

resource "terraform_data" "server" {
  count = var.size
}

output "servers" {
  value = length(terraform_data.server)
}
