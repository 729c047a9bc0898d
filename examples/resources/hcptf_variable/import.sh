# By organization, workspace, and either category and key or ID.
terraform import hcptf_variable.zones acme/app/terraform/zones
terraform import hcptf_variable.zones acme/app/var-6JhP3aXd8NuV4cLw
# The ID of a workspace or a variable set can take the place of the names.
terraform import hcptf_variable.zones ws-4kQ8nTz2VbXc7RmA/terraform/zones
terraform import hcptf_variable.zones varset-2FtS9mBy6KeA3gHq/var-6JhP3aXd8NuV4cLw
terraform import hcptf_variable.zones acme/varset-2FtS9mBy6KeA3gHq/var-6JhP3aXd8NuV4cLw
