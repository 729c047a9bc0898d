resource "hcptf_run" "apply" {
  workspace_id = hcptf_workspace.vcs["apply"].id
  revision     = var.revision
}

resource "hcptf_run" "both" {
  workspace_id = hcptf_workspace.vcs["both"].id
  revision     = var.revision
}

resource "hcptf_run" "destroy" {
  workspace_id = hcptf_workspace.vcs["destroy"].id
  revision     = var.revision
}
