# By the IDs of the workspace and the set.
terraform import hcptf_workspace_variable_set.credentials ws-4kQ8nTz2VbXc7RmA_varset-3FgH8jMn6PqS2vXy
# By organization, workspace and set.
terraform import hcptf_workspace_variable_set.credentials 'acme/app/Cloud credentials'
