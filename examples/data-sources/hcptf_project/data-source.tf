data "hcptf_project" "default" {
  name = "Default Project"
}

resource "hcptf_workspace" "app" {
  name       = "app"
  project_id = data.hcptf_project.default.id
}
