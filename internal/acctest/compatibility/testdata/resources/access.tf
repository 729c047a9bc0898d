data "hcptf_team" "this" {
  name = "developers"
}

resource "hcptf_remote_state_consumer" "this" {
  workspace_id = hcptf_workspace.this.id
  consumer_id  = hcptf_workspace.plain["run"].id
}

resource "hcptf_team_access" "this" {
  workspace_id = hcptf_workspace.this.id
  team_id      = data.hcptf_team.this.id
  permissions  = { runs = "plan" }
}

resource "hcptf_team_project_access" "this" {
  project_id       = hcptf_project.this.id
  team_id          = data.hcptf_team.this.id
  access           = "custom"
  project_access   = { variable_sets = "read" }
  workspace_access = { runs = "apply" }
}
