resource "hcptf_project_notification_configuration" "plain" {
  project_id       = hcptf_project.plain.id
  name             = "plain"
  destination_type = "generic"
  url              = "https://hooks.example.com/project"
  token            = "example-signing-key"
  triggers         = ["run:errored"]
}

resource "hcptf_team_notification_configuration" "write_only" {
  team_id          = var.given.notified_team
  name             = "write-only"
  destination_type = "generic"
  url              = "https://hooks.example.com/team"
  token_wo         = "example-write-only"
  token_wo_version = 4
  triggers         = ["change_request:created"]
}

resource "hcptf_team_notification_configuration" "email" {
  team_id          = var.given.notified_team
  name             = "email"
  destination_type = "email"
  enabled          = true
}
