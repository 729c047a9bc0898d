variable "team" {
  type    = string
  default = "owners"
}

data "hcptf_team" "this" {
  name = var.team
}

resource "hcptf_workspace" "app" {
  name = "app"
}

resource "hcptf_workspace" "network" {
  name = "network"
}

# A fixed level.
resource "hcptf_team_access" "app" {
  workspace_id = hcptf_workspace.app.id
  team_id      = data.hcptf_team.this.id
  access       = "write"
}

# Custom permissions. Those left out are the least.
resource "hcptf_team_access" "network" {
  workspace_id = hcptf_workspace.network.id
  team_id      = data.hcptf_team.this.id

  permissions = {
    runs           = "plan"
    state_versions = "read-outputs"
  }
}
