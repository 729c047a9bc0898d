resource "hcptf_workspace_run_task" "staged" {
  workspace_id      = hcptf_workspace.plain.id
  task_id           = var.given.task
  enforcement_level = "mandatory"
  stages            = ["pre_plan", "post_plan"]
}

resource "hcptf_workspace_run_task" "default_stage" {
  workspace_id      = hcptf_workspace.full.id
  task_id           = var.given.task
  enforcement_level = "advisory"
}
