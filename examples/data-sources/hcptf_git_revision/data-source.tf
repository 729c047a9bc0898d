data "hcptf_git_revision" "network" {
  source = "git@example.com:platform/modules.git//network"
  ref    = "main"
}

resource "hcptf_workspace" "network" {
  name = "network"
}

# A new commit on main plans one run. No new commit plans none.
resource "hcptf_module" "network" {
  workspace_id = hcptf_workspace.network.id
  source       = data.hcptf_git_revision.network.pinned_source
}
