import {
  to = hcptf_policy_set.production
  identity = {
    id = "polset-7HdK2mQx9RtB4nVc"
  }
}
