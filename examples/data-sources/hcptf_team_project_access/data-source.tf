data "hcptf_team" "developers" {
  name = "developers"
}

data "hcptf_project" "payments" {
  name = "payments"
}

data "hcptf_team_project_access" "developers" {
  team_id    = data.hcptf_team.developers.id
  project_id = data.hcptf_project.payments.id
}

output "developers_may_apply" {
  value = data.hcptf_team_project_access.developers.workspace_access.runs == "apply"
}
