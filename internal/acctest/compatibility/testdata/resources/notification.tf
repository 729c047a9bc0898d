resource "hcptf_notification_configuration" "this" {
  workspace_id     = hcptf_workspace.this.id
  name             = "Failures"
  destination_type = "generic"
  triggers         = ["run:errored"]
  url              = "https://hooks.example.com/failures"
  token_wo         = "example"
  token_wo_version = 1
}
