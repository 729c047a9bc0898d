# By ID.
terraform import hcptf_registry_provider.widget prov-5JnB7xCw3UeM9rGd
# By organization and name.
terraform import hcptf_registry_provider.widget acme/widget
# With the registry and the namespace, which a public provider needs.
terraform import hcptf_registry_provider.widget acme/private/acme/widget
