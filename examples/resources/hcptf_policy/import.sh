# By ID.
terraform import hcptf_policy.no_deletes pol-9XbT3vRn6KqM2wZa
# By organization and name.
terraform import hcptf_policy.no_deletes acme/no-deletes
