data "hcptf_team" "deployers" {
  name = "deployers"
}

ephemeral "hcptf_team_token" "job" {
  team_id     = data.hcptf_team.deployers.id
  description = "One job"
}

# The token is valid while the command runs.
resource "terraform_data" "job" {
  provisioner "local-exec" {
    command     = "test -n \"$TFE_TOKEN\""
    environment = { TFE_TOKEN = ephemeral.hcptf_team_token.job.token }
  }
}
