variable "size" {
  type = string
}

resource "terraform_data" "database" {
  input            = var.size
  triggers_replace = "postgres-15"
}
