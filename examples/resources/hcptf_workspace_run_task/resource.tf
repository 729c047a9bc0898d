data "hcptf_run_task" "scanner" {
  name = "scanner"
}

resource "hcptf_workspace" "app" {
  name = "app"
}

resource "hcptf_workspace_run_task" "scanner" {
  workspace_id      = hcptf_workspace.app.id
  task_id           = data.hcptf_run_task.scanner.id
  enforcement_level = "mandatory"
  stages            = ["post_plan", "pre_apply"]
}
