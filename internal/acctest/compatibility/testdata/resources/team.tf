resource "hcptf_team" "members" {
  for_each            = toset(["single", "by-name", "by-membership"])
  name                = each.key
  sso_team_id         = "sso-${each.key}"
  organization_access = { manage_workspaces = true }
}

resource "hcptf_organization_membership" "this" {
  email = "invited@acme.example"
}

resource "hcptf_team_member" "this" {
  team_id  = hcptf_team.members["single"].id
  username = "Ada"
}

resource "hcptf_team_organization_member" "this" {
  team_id                    = hcptf_team.members["single"].id
  organization_membership_id = hcptf_organization_membership.this.id
}

resource "hcptf_team_members" "this" {
  team_id   = hcptf_team.members["by-name"].id
  usernames = ["ada"]
}

resource "hcptf_team_organization_members" "this" {
  team_id                     = hcptf_team.members["by-membership"].id
  organization_membership_ids = [hcptf_organization_membership.this.id]
}
