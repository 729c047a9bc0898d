resource "hcptf_team" "developers" {
  name = "developers"
}

resource "hcptf_organization_membership" "developers" {
  for_each = toset(["ada@acme.example", "grace@acme.example"])
  email    = each.key
}

# Anyone else is taken off the team.
resource "hcptf_team_organization_members" "developers" {
  team_id                     = hcptf_team.developers.id
  organization_membership_ids = values(hcptf_organization_membership.developers)[*].id
}
