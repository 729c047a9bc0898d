# By the IDs of the set and the parameter.
terraform import hcptf_policy_set_parameter.regions polset-7HdK2mQx9RtB4nVc/var-2MfJ7sGw4CnP8xLb
# By organization, set and key.
terraform import hcptf_policy_set_parameter.regions acme/residency/allowed_regions
