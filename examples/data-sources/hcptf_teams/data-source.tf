data "hcptf_teams" "all" {}

output "owners_team_id" {
  value = data.hcptf_teams.all.ids["owners"]
}
