import {
  to = hcptf_variable.zones
  identity = {
    workspace_id = "ws-4kQ8nTz2VbXc7RmA" # or variable_set_id
    id           = "var-6JhP3aXd8NuV4cLw"
  }
}
