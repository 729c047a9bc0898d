resource "hcptf_notification_configuration" "plain" {
  workspace_id     = hcptf_workspace.plain.id
  name             = "plain"
  destination_type = "generic"
  url              = "https://hooks.example.com/plain"
  token            = "example-signing-key"
  triggers         = ["run:errored"]
}

resource "hcptf_notification_configuration" "write_only" {
  workspace_id     = hcptf_workspace.plain.id
  name             = "write-only"
  destination_type = "generic"
  url_wo           = "https://hooks.example.com/example-write-only"
  url_wo_version   = 2
  token_wo         = "example-write-only"
  token_wo_version = 4
}

resource "hcptf_notification_configuration" "email" {
  workspace_id     = hcptf_workspace.plain.id
  name             = "email"
  destination_type = "email"
  enabled          = true
}
