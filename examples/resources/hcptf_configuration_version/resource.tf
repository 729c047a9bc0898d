resource "hcptf_workspace" "app" {
  name = "app"
}

resource "hcptf_configuration_version" "app" {
  workspace_id = hcptf_workspace.app.id

  # Or upload a folder: source_dir = "${path.module}/app"
  files = {
    "main.tf" = <<-EOT
      output "greeting" {
        value = "hello"
      }
    EOT
  }
}

# New code has a new ID, which starts one new run.
resource "hcptf_run" "app" {
  workspace_id             = hcptf_workspace.app.id
  configuration_version_id = hcptf_configuration_version.app.id
}
