import {
  to = hcptf_workspace.app
  identity = {
    id = "ws-4kQ8nTz2VbXc7RmA"
  }
}
