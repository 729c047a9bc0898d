# Its members administer every project and workspace, and publish modules.
resource "hcptf_team" "platform" {
  name       = "platform"
  visibility = "organization"

  organization_access = {
    manage_projects = true
    manage_modules  = true
  }
}
