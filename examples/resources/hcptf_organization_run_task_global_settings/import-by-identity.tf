import {
  to = hcptf_organization_run_task_global_settings.scanner
  identity = {
    task_id = "task-6RbY4kHq8WnS3dJx"
  }
}
