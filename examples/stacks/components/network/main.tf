variable "stack" {
  type = string
}

variable "cidr" {
  type = string
}

resource "terraform_data" "subnet" {
  input = { name = "${var.stack}-private", cidr = cidrsubnet(var.cidr, 8, 0) }
}

output "subnet" {
  value = terraform_data.subnet.output.cidr
}
