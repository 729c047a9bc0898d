variable "slack_webhook" {
  type      = string
  ephemeral = true
  default   = "https://hooks.example.com/replace-me"
}

resource "hcptf_workspace" "app" {
  name = "app"
}

resource "hcptf_notification_configuration" "slack" {
  workspace_id     = hcptf_workspace.app.id
  name             = "Failures"
  destination_type = "slack"
  enabled          = true
  triggers         = ["run:errored", "run:needs_attention"]

  # The URL stays out of state. Raise the version to send a new one.
  url_wo         = var.slack_webhook
  url_wo_version = 1
}
