resource "tfe_workspace_run" "apply" {
  workspace_id = tfe_workspace.vcs["apply"].id

  apply {
    manual_confirm = false
  }
}

resource "tfe_workspace_run" "both" {
  workspace_id = tfe_workspace.vcs["both"].id

  apply {
    manual_confirm = false
    wait_for_run   = false
  }

  destroy {
    manual_confirm = false
  }
}

# This one has no run, and a made-up ID.
resource "tfe_workspace_run" "destroy" {
  workspace_id = tfe_workspace.vcs["destroy"].id

  destroy {
    manual_confirm = false
  }
}
