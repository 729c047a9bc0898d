resource "tfe_team" "plain" {
  name = "plain-team"
}

resource "tfe_team" "full" {
  name                          = "full-team"
  visibility                    = "organization"
  sso_team_id                   = "7dddb675-73e0"
  allow_member_token_management = false

  organization_access {
    manage_workspaces = true
    manage_membership = true
    manage_policies   = true
  }
}

resource "tfe_team" "by_name" {
  name = "by-name"
}

resource "tfe_team" "by_membership" {
  name = "by-membership"
}

resource "tfe_organization_membership" "invited" {
  email = "invited@acme.example"
}

resource "tfe_team_member" "ada" {
  team_id  = tfe_team.plain.id
  username = "Ada"
}

resource "tfe_team_organization_member" "invited" {
  team_id                    = tfe_team.full.id
  organization_membership_id = tfe_organization_membership.invited.id
}

resource "tfe_team_members" "by_name" {
  team_id   = tfe_team.by_name.id
  usernames = ["Ada", "grace"]
}

resource "tfe_team_organization_members" "by_membership" {
  team_id                     = tfe_team.by_membership.id
  organization_membership_ids = [tfe_organization_membership.invited.id, var.given.grace]
}
