variable "endpoint" {
  type = string
}

resource "terraform_data" "deployment" {
  input            = "https://${var.endpoint}/shop"
  triggers_replace = "shop:1.0"
}

output "url" {
  value = terraform_data.deployment.output
}
