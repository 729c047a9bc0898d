variable "oauth_token_id" {
  type = string
}

resource "hcptf_workspace" "plain" {
  for_each = toset(["run", "module"])

  name = each.key
}

resource "hcptf_workspace" "this" {
  name              = "network"
  description       = "Every setting"
  project_id        = hcptf_project.this.id
  terraform_version = "~> 1.9.0"
  working_directory = "network"
  execution_mode    = "agent"
  agent_pool_id     = hcptf_agent_pool.this.id
  auto_destroy_at   = "2099-01-31T18:00:00Z"
  trigger_patterns  = ["network/**"]
  tags              = { env = "prod" }
  tag_names         = ["network"]
  source_name       = "catalogue"
  source_url        = "https://catalogue.example.com"
  deletion_policy   = "force"

  vcs_repo = {
    identifier     = "acme/network"
    branch         = "release"
    oauth_token_id = var.oauth_token_id
  }
}
