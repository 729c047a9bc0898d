resource "tfe_workspace_run_task" "staged" {
  workspace_id      = tfe_workspace.plain.id
  task_id           = var.given.task
  enforcement_level = "mandatory"
  stages            = ["pre_plan", "post_plan"]
}

resource "tfe_workspace_run_task" "default_stage" {
  workspace_id      = tfe_workspace.full.id
  task_id           = var.given.task
  enforcement_level = "advisory"
}
