variable "scanner_url" {
  type = string
}

variable "signing_key" {
  type      = string
  ephemeral = true
}

resource "hcptf_organization_run_task" "scanner" {
  name        = "scanner"
  description = "Checks plans for open ports"
  url         = var.scanner_url

  # The key stays out of state. Raise the version to send a new one.
  hmac_key_wo         = var.signing_key
  hmac_key_wo_version = 1
}
