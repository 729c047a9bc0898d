resource "hcptf_workspace" "preview" {
  name = "preview"
}

resource "hcptf_configuration_version" "preview" {
  workspace_id = hcptf_workspace.preview.id
  files        = { "main.tf" = "resource \"terraform_data\" \"app\" {}" }
}

# `terraform destroy` empties the workspace first, and only then deletes it.
resource "hcptf_teardown" "preview" {
  workspace_id = hcptf_workspace.preview.id
  depends_on   = [hcptf_configuration_version.preview]
}

# The teardown exists before the run starts, so it also covers a run that fails halfway.
resource "hcptf_run" "preview" {
  workspace_id             = hcptf_workspace.preview.id
  configuration_version_id = hcptf_configuration_version.preview.id
  depends_on               = [hcptf_teardown.preview]
}
