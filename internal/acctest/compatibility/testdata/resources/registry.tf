variable "registry_key" {
  type = string
}

resource "hcptf_registry_module" "this" {
  initial_version = "1.0.0"
  vcs_repo = {
    identifier     = "acme/terraform-aws-network"
    oauth_token_id = var.oauth_token_id
    branch         = "main"
  }
  test_config = { tests_enabled = true }
}

resource "hcptf_no_code_module" "this" {
  registry_module  = hcptf_registry_module.this.id
  version_pin      = "1.0.0"
  variable_options = [{ name = "size", type = "string", options = ["small", "large"] }]
}

resource "hcptf_registry_provider" "this" {
  name = "widget"
}

resource "hcptf_registry_gpg_key" "this" {
  ascii_armor = var.registry_key
}
