resource "hcptf_project" "payments" {
  name = "payments"
}

resource "hcptf_workspace" "app" {
  name              = "app"
  project_id        = hcptf_project.payments.id
  terraform_version = "~> 1.15.0"
  auto_apply        = true
  tags              = { env = "prod" }
}

resource "hcptf_agent_pool" "private" {
  name                = "private"
  organization_scoped = false
}

# This one runs on agents, and adds itself to the pool's allowed list.
resource "hcptf_workspace" "database" {
  name                    = "database"
  execution_mode          = "agent"
  agent_pool_id           = hcptf_agent_pool.private.id
  grant_agent_pool_access = true
  deletion_policy         = "retain"
}

variable "oauth_token_id" {
  description = "The organization's VCS connection."
  type        = string
  default     = null
}

# This one takes its code from a repository.
resource "hcptf_workspace" "network" {
  count = var.oauth_token_id == null ? 0 : 1

  name             = "network"
  trigger_patterns = ["network/**"]

  vcs_repo = {
    identifier     = "acme/infrastructure"
    branch         = "main"
    oauth_token_id = var.oauth_token_id
  }
}
