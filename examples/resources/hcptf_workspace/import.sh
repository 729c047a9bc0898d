# By ID.
terraform import hcptf_workspace.app ws-4kQ8nTz2VbXc7RmA
# By organization and name.
terraform import hcptf_workspace.app acme/app
# By the address of any of its pages.
terraform import hcptf_workspace.app https://app.terraform.io/app/acme/workspaces/app
