resource "hcptf_team_access" "fixed" {
  team_id      = var.given.team
  workspace_id = hcptf_workspace.plain.id
  access       = "write"
}

resource "hcptf_team_access" "custom" {
  team_id      = var.given.team
  workspace_id = hcptf_workspace.full.id

  permissions = {
    runs              = "plan"
    variables         = "read"
    state_versions    = "read-outputs"
    sentinel_mocks    = "none"
    workspace_locking = true
    run_tasks         = false
  }
}

resource "hcptf_team_project_access" "fixed" {
  team_id    = var.given.team
  project_id = hcptf_project.plain.id
  access     = "maintain"
}

resource "hcptf_team_project_access" "custom" {
  team_id    = var.given.team
  project_id = hcptf_project.full.id
  access     = "custom"

  project_access = {
    settings = "update"
  }

  workspace_access = {
    runs   = "apply"
    create = true
  }
}

resource "hcptf_remote_state_consumer" "plain" {
  workspace_id = hcptf_workspace.agent.id
  consumer_id  = hcptf_workspace.plain.id
}

import {
  to = hcptf_remote_state_consumer.plain
  id = "${hcptf_workspace.agent.id}_${hcptf_workspace.plain.id}"
}
