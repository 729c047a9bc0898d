# By the IDs of the workspace and the attachment.
terraform import hcptf_workspace_run_task.scanner ws-4kQ8nTz2VbXc7RmA/wstask-2NwY7fRg5AtX9qCh
# By organization, workspace and task.
terraform import hcptf_workspace_run_task.scanner acme/app/scanner
