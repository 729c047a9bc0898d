# By name.
terraform import hcptf_organization.research acme-research
# By external ID.
terraform import hcptf_organization.research org-4TnV8cQe2LbW6yHd
