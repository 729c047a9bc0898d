resource "hcptf_team" "developers" {
  name = "developers"
}

resource "hcptf_organization_membership" "ada" {
  email = "ada@acme.example"
}

# She gets the team's rights when she accepts the invitation.
resource "hcptf_team_organization_member" "ada" {
  team_id                    = hcptf_team.developers.id
  organization_membership_id = hcptf_organization_membership.ada.id
}
