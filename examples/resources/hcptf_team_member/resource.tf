resource "hcptf_team" "developers" {
  name = "developers"
}

resource "hcptf_team_member" "ada" {
  team_id  = hcptf_team.developers.id
  username = "ada"
}
