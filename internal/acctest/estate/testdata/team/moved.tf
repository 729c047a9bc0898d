resource "hcptf_team" "plain" {
  name = "plain-team"
}

resource "hcptf_team" "full" {
  name                          = "full-team"
  visibility                    = "organization"
  sso_team_id                   = "7dddb675-73e0"
  allow_member_token_management = false

  organization_access = {
    manage_workspaces = true
    manage_membership = true
    manage_policies   = true
  }
}

resource "hcptf_team" "by_name" {
  name = "by-name"
}

resource "hcptf_team" "by_membership" {
  name = "by-membership"
}

resource "hcptf_organization_membership" "invited" {
  email = "invited@acme.example"
}

resource "hcptf_team_member" "ada" {
  team_id  = hcptf_team.plain.id
  username = "Ada"
}

resource "hcptf_team_organization_member" "invited" {
  team_id                    = hcptf_team.full.id
  organization_membership_id = hcptf_organization_membership.invited.id
}

resource "hcptf_team_members" "by_name" {
  team_id   = hcptf_team.by_name.id
  usernames = ["Ada", "grace"]
}

resource "hcptf_team_organization_members" "by_membership" {
  team_id                     = hcptf_team.by_membership.id
  organization_membership_ids = [hcptf_organization_membership.invited.id, var.given.grace]
}
