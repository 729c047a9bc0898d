import {
  to = hcptf_project_policy_set.security
  identity = {
    project_id    = "prj-5WcN8pLs3YhD6kTe"
    policy_set_id = "polset-7HdK2mQx9RtB4nVc"
  }
}
