data "hcptf_team" "deployers" {
  name = "deployers"
}

locals {
  revision = "1"
}

# A new revision rotates the token. The description changes with it, so the new token
# can exist before the old one is revoked.
resource "hcptf_team_token" "ci" {
  team_id     = data.hcptf_team.deployers.id
  description = "CI ${local.revision}"
  revision    = local.revision

  lifecycle {
    create_before_destroy = true
  }
}

output "token" {
  value     = hcptf_team_token.ci.token
  sensitive = true
}
