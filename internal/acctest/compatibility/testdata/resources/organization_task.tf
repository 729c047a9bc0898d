resource "hcptf_organization_run_task" "this" {
  name     = "compliance"
  url      = "https://tasks.invalid/compliance"
  hmac_key = "example"
  enabled  = false
}

resource "hcptf_organization_run_task_global_settings" "this" {
  task_id           = hcptf_organization_run_task.this.id
  enforcement_level = "advisory"
  stages            = ["post_plan"]
}
