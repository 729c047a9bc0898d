# This fails while the organization has a token of its own, and never replaces that.
ephemeral "hcptf_organization_token" "job" {}

# The token is valid while the command runs.
resource "terraform_data" "job" {
  provisioner "local-exec" {
    command     = "test -n \"$TFE_TOKEN\""
    environment = { TFE_TOKEN = ephemeral.hcptf_organization_token.job.token }
  }
}
