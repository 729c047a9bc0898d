resource "hcptf_organization_run_task" "signed" {
  name        = "signed"
  description = "Scans plans"
  url         = var.given.task_service
  hmac_key    = "example-signing-key"
}

resource "hcptf_organization_run_task" "write_only" {
  name                = "write-only"
  url                 = var.given.task_service
  hmac_key_wo         = "example-write-only"
  hmac_key_wo_version = 2
}

# It is disabled, so that the estate's runs do not wait for it.
resource "hcptf_organization_run_task" "global" {
  name    = "global"
  url     = var.given.task_service
  enabled = false
}

resource "hcptf_organization_run_task_global_settings" "global" {
  task_id           = hcptf_organization_run_task.global.id
  enforcement_level = "mandatory"
  stages            = ["pre_apply", "pre_plan"]
}
