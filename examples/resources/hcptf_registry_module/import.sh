# By ID.
terraform import hcptf_registry_module.network mod-4RkT8wZq2NcX7bLe
# By organization, name and provider.
terraform import hcptf_registry_module.network acme/network/aws
# With the registry and the namespace, which a public module needs.
terraform import hcptf_registry_module.network acme/private/acme/network/aws
