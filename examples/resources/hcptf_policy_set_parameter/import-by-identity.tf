import {
  to = hcptf_policy_set_parameter.regions
  identity = {
    policy_set_id = "polset-7HdK2mQx9RtB4nVc"
    id            = "var-2MfJ7sGw4CnP8xLb"
  }
}
