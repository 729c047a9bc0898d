terraform {
  required_providers {
    hcptf = { source = "terraformproviderhcptf/hcptf" }
  }
}

# The token comes from TFE_TOKEN, or from wherever the CLI finds it, such as `terraform login`.
provider "hcptf" {
  organization = "acme"
}

resource "hcptf_workspace" "app" {
  name = "app"
}
