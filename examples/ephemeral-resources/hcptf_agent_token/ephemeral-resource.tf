resource "hcptf_agent_pool" "build" {
  name = "build"
}

ephemeral "hcptf_agent_token" "job" {
  agent_pool_id = hcptf_agent_pool.build.id
  description   = "One job"
}

# The token is valid while the command runs. A real one would be `tfc-agent -single`.
resource "terraform_data" "job" {
  provisioner "local-exec" {
    command     = "test -n \"$TFC_AGENT_TOKEN\""
    environment = { TFC_AGENT_TOKEN = ephemeral.hcptf_agent_token.job.token }
  }
}
