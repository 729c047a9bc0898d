data "hcptf_run_task" "this" {
  name = "scanner"
}

resource "hcptf_workspace_run_task" "this" {
  workspace_id      = hcptf_workspace.this.id
  task_id           = data.hcptf_run_task.this.id
  enforcement_level = "advisory"
  stages            = ["post_plan"]
}
