import {
  to = hcptf_workspace_policy_set_exclusion.security
  identity = {
    workspace_id  = "ws-4kQ8nTz2VbXc7RmA"
    policy_set_id = "polset-7HdK2mQx9RtB4nVc"
  }
}
