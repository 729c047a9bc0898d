variable "slack_webhook" {
  type      = string
  ephemeral = true
  default   = "https://hooks.example.com/replace-me"
}

resource "hcptf_project" "apps" {
  name = "apps"
}

resource "hcptf_project_notification_configuration" "slack" {
  project_id       = hcptf_project.apps.id
  name             = "Failures"
  destination_type = "slack"
  enabled          = true
  triggers         = ["run:errored", "assessment:drifted"]

  # The URL stays out of state. Raise the version to send a new one.
  url_wo         = var.slack_webhook
  url_wo_version = 1
}
