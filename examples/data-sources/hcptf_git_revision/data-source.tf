data "hcptf_git_revision" "network" {
  source = "git@example.com:platform/modules.git//network"
  ref    = "main"

  # The module's folder, and one that it calls. Leave this out to follow every commit.
  paths = ["network", "shared/labels"]
}

resource "hcptf_workspace" "network" {
  name = "network"
}

# A commit on main that touches those paths plans one run. Other commits plan none.
resource "hcptf_module" "network" {
  workspace_id = hcptf_workspace.network.id
  source       = data.hcptf_git_revision.network.pinned_source
}
