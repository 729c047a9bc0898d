# By ID.
terraform import hcptf_policy_set.production polset-7HdK2mQx9RtB4nVc
# By organization and name.
terraform import hcptf_policy_set.production acme/production
