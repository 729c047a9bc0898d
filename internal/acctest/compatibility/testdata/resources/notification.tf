resource "hcptf_notification_configuration" "this" {
  workspace_id     = hcptf_workspace.this.id
  name             = "Failures"
  destination_type = "generic"
  triggers         = ["run:errored"]
  url              = "https://hooks.example.com/failures"
  token_wo         = "example"
  token_wo_version = 1
}

resource "hcptf_project_notification_configuration" "this" {
  project_id       = hcptf_project.this.id
  name             = "Failures"
  destination_type = "slack"
  triggers         = ["run:errored"]
  url_wo           = "https://hooks.example.com/failures"
  url_wo_version   = 1
}

resource "hcptf_team_notification_configuration" "this" {
  team_id          = data.hcptf_team.this.id
  name             = "Change requests"
  destination_type = "generic"
  triggers         = ["change_request:created"]
  url              = "https://hooks.example.com/requests"
  token            = "example"
}
