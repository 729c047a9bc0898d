variable "oauth_token_id" {
  description = "The VCS connection that reaches the repositories."
  type        = string
}

# Each tag such as v1.2.0 becomes a version. The name and provider come from the repository's name.
resource "hcptf_registry_module" "network" {
  vcs_repo = {
    identifier     = "acme/terraform-aws-network"
    oauth_token_id = var.oauth_token_id
  }
}

# One folder of a repository, published from a branch and tested on each commit.
resource "hcptf_registry_module" "queue" {
  name            = "queue"
  module_provider = "aws"
  initial_version = "1.0.0"

  vcs_repo = {
    identifier       = "acme/modules"
    oauth_token_id   = var.oauth_token_id
    branch           = "main"
    source_directory = "queue"
  }
  test_config = { tests_enabled = true }
}

# A module of the public registry that the organization recommends.
resource "hcptf_registry_module" "vpc" {
  registry_name   = "public"
  namespace       = "terraform-aws-modules"
  name            = "vpc"
  module_provider = "aws"
}
