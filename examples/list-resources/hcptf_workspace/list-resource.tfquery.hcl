list "hcptf_workspace" "production" {
  provider = hcptf
  limit    = 1000 # Terraform stops at 100 unless told otherwise.

  config {
    name = "app-*"
    tags = { env = "prod" }
  }
}
