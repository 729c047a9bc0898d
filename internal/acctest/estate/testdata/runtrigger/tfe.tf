resource "tfe_run_trigger" "plain" {
  workspace_id  = tfe_workspace.full.id
  sourceable_id = tfe_workspace.plain.id
}
