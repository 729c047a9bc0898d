# By the IDs of the project and the set.
terraform import hcptf_project_variable_set.credentials prj-7BcN2xKq5TzRw8Lm_varset-3FgH8jMn6PqS2vXy
# By organization, the project's name or ID, and set.
terraform import hcptf_project_variable_set.credentials 'acme/payments/Cloud credentials'
terraform import hcptf_project_variable_set.credentials 'acme/prj-7BcN2xKq5TzRw8Lm/Cloud credentials'
