# By the task's ID.
terraform import hcptf_organization_run_task_global_settings.scanner task-6RbY4kHq8WnS3dJx
# By organization and the task's name.
terraform import hcptf_organization_run_task_global_settings.scanner acme/scanner
