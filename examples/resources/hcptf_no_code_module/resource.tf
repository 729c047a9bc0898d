variable "oauth_token_id" {
  description = "The VCS connection that reaches the repositories."
  type        = string
}

resource "hcptf_registry_module" "network" {
  initial_version = "1.0.0"

  vcs_repo = {
    identifier     = "acme/terraform-aws-network"
    oauth_token_id = var.oauth_token_id
    branch         = "main"
  }
}

# This waits until the registry has fetched version 1.0.0, so one apply is enough.
resource "hcptf_no_code_module" "network" {
  registry_module = hcptf_registry_module.network.id
  version_pin     = "1.0.0"

  variable_options = [
    { name = "size", type = "string", options = ["small", "large"] },
  ]
}
