# The organization's own provider. Its releases are uploaded through the API.
resource "hcptf_registry_provider" "widget" {
  name = "widget"
}

# A provider of the public registry that the organization recommends.
resource "hcptf_registry_provider" "aws" {
  registry_name = "public"
  namespace     = "hashicorp"
  name          = "aws"
}
