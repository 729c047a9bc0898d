variable "scanner_url" {
  type = string
}

resource "hcptf_organization_run_task" "scanner" {
  name = "scanner"
  url  = var.scanner_url
}

resource "hcptf_organization_run_task_global_settings" "scanner" {
  task_id           = hcptf_organization_run_task.scanner.id
  enforcement_level = "mandatory"
  stages            = ["post_plan"]
}
