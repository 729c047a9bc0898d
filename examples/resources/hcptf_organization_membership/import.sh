# By ID.
terraform import hcptf_organization_membership.ada ou-9HbL3xQm7ZfA5uJw
# By organization and email address.
terraform import hcptf_organization_membership.ada acme/ada@acme.example
