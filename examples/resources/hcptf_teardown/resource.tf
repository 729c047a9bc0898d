resource "hcptf_workspace" "preview" {
  name = "preview"
}

resource "hcptf_configuration_version" "preview" {
  workspace_id = hcptf_workspace.preview.id
  files        = { "main.tf" = "resource \"terraform_data\" \"app\" {}" }
}

resource "hcptf_run" "preview" {
  workspace_id             = hcptf_workspace.preview.id
  configuration_version_id = hcptf_configuration_version.preview.id
}

# `terraform destroy` empties the workspace first, and only then deletes it.
resource "hcptf_teardown" "preview" {
  workspace_id = hcptf_workspace.preview.id
  depends_on   = [hcptf_run.preview]
}
