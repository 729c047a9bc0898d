# By the IDs of the project and the set.
terraform import hcptf_project_policy_set_exclusion.security prj-5WcN8pLs3YhD6kTe/polset-7HdK2mQx9RtB4nVc
# By organization, project and set.
terraform import hcptf_project_policy_set_exclusion.security acme/experiments/security
