data "hcptf_team" "token_holders" {
  name = "token-holders"
}

resource "hcptf_team_token" "this" {
  team_id     = data.hcptf_team.token_holders.id
  description = "Deployments"
  expired_at  = "2090-01-01T00:00:00Z"
  revision    = "1"
}

resource "hcptf_organization_token" "this" {
  force_regenerate = true
}
