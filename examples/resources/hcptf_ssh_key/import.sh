# By ID, in the provider's organization.
terraform import hcptf_ssh_key.modules sshkey-3GpW9zLc5MvD8nRe
# By organization and name.
terraform import hcptf_ssh_key.modules acme/private-modules
