# By the IDs of the project and the set.
terraform import hcptf_project_policy_set.security prj-5WcN8pLs3YhD6kTe_polset-7HdK2mQx9RtB4nVc
# By organization, project and set.
terraform import hcptf_project_policy_set.security acme/payments/security
