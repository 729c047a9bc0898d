resource "hcptf_agent_pool" "this" {
  name                   = "build"
  organization_scoped    = false
  allowed_project_ids    = [hcptf_project.this.id]
  excluded_workspace_ids = [hcptf_workspace.plain["run"].id]
}

resource "hcptf_agent_token" "this" {
  agent_pool_id = hcptf_agent_pool.this.id
  description   = "east"
  revision      = "1"
}

resource "hcptf_agent_tokens_exclusive" "this" {
  agent_pool_id = hcptf_agent_pool.this.id
  token_ids     = [hcptf_agent_token.this.id]
}
