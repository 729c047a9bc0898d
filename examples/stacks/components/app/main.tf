variable "stack" {
  type = string
}

variable "replicas" {
  type = number
}

resource "terraform_data" "server" {
  count = var.replicas
  input = "${var.stack}-app-${count.index}"
}

output "servers" {
  value = join(",", terraform_data.server[*].output)
}
