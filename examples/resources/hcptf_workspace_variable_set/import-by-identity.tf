import {
  to = hcptf_workspace_variable_set.credentials
  identity = {
    workspace_id    = "ws-4kQ8nTz2VbXc7RmA"
    variable_set_id = "varset-3FgH8jMn6PqS2vXy"
  }
}
