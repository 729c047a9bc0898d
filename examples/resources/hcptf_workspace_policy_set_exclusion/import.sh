# By the IDs of the workspace and the set.
terraform import hcptf_workspace_policy_set_exclusion.security ws-4kQ8nTz2VbXc7RmA/polset-7HdK2mQx9RtB4nVc
# By organization, workspace and set.
terraform import hcptf_workspace_policy_set_exclusion.security acme/experiments/security
