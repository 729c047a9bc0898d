# Its workspaces inherit the tags, and are destroyed after two idle weeks.
resource "hcptf_project" "previews" {
  name                           = "previews"
  description                    = "One environment for each pull request"
  auto_destroy_activity_duration = "14d"
  tags                           = { team = "payments" }
}
