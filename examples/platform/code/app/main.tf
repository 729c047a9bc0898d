variable "endpoint" {
  type = string
}

resource "terraform_data" "deployment" {
  input = "https://${var.endpoint}/shop"
}

output "url" {
  value = terraform_data.deployment.output
}
