import {
  to = hcptf_workspace_run_task.scanner
  identity = {
    workspace_id = "ws-4kQ8nTz2VbXc7RmA"
    id           = "wstask-2NwY7fRg5AtX9qCh"
  }
}
