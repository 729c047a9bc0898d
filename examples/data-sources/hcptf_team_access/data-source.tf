data "hcptf_team" "developers" {
  name = "developers"
}

data "hcptf_workspace" "payments" {
  name = "payments"
}

data "hcptf_team_access" "developers" {
  team_id      = data.hcptf_team.developers.id
  workspace_id = data.hcptf_workspace.payments.id
}

output "developers_may_apply" {
  value = data.hcptf_team_access.developers.permissions.runs == "apply"
}
