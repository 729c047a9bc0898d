variable "slack_webhook" {
  type      = string
  ephemeral = true
  default   = "https://hooks.example.com/replace-me"
}

data "hcptf_team" "deployers" {
  name = "deployers"
}

resource "hcptf_team_notification_configuration" "slack" {
  team_id          = data.hcptf_team.deployers.id
  name             = "Requests"
  destination_type = "slack"
  enabled          = true
  triggers         = ["change_request:created"]

  # The URL stays out of state. Raise the version to send a new one.
  url_wo         = var.slack_webhook
  url_wo_version = 1
}
