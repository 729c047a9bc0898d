resource "hcptf_team" "developers" {
  name = "developers"
}

# Anyone else is taken off the team.
resource "hcptf_team_members" "developers" {
  team_id   = hcptf_team.developers.id
  usernames = ["ada", "grace"]
}
