# By the IDs of the workspace and the set.
terraform import hcptf_workspace_policy_set.security ws-4kQ8nTz2VbXc7RmA_polset-7HdK2mQx9RtB4nVc
# By organization, workspace and set.
terraform import hcptf_workspace_policy_set.security acme/payments/security
