resource "hcptf_agent_pool" "build" {
  name = "build"
}

resource "hcptf_agent_token" "site" {
  for_each = toset(["east", "west"])

  agent_pool_id = hcptf_agent_pool.build.id
  description   = each.key
}

# Any other token of the pool is revoked.
resource "hcptf_agent_tokens_exclusive" "build" {
  agent_pool_id = hcptf_agent_pool.build.id
  token_ids     = [for token in hcptf_agent_token.site : token.id]
}
