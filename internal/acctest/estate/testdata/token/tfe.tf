resource "tfe_team_token" "described" {
  team_id     = var.given.token_team
  description = "Deployments"
  expired_at  = "2090-01-01T00:00:00Z"
}

resource "tfe_team_token" "legacy" {
  team_id          = var.given.token_team
  force_regenerate = true
}

resource "tfe_organization_token" "this" {
  expired_at = "2090-01-01T00:00:00Z"
}
