data "hcptf_source" "app" {
  source_dir = "${path.module}/app"

  # app/shared.tf is a link to ../common/shared.tf.
  follow_symlinks = true
}

resource "hcptf_workspace" "app" {
  name = "app"
}

resource "hcptf_configuration_version" "app" {
  workspace_id    = hcptf_workspace.app.id
  source_dir      = data.hcptf_source.app.source_dir
  follow_symlinks = data.hcptf_source.app.follow_symlinks

  # A saved plan keeps this hash, so its apply refuses files that were edited since.
  expected_hash = data.hcptf_source.app.content_hash
}

output "uploaded_files" {
  value = data.hcptf_source.app.paths
}
