# By the organization's name.
terraform import hcptf_organization_default_settings.this acme
# By its external ID.
terraform import hcptf_organization_default_settings.this org-4TnV8cQe2LbW6yHd
