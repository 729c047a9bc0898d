# By organization and key ID.
terraform import hcptf_registry_gpg_key.releases acme/7C1E5A90D34B62F8
