# By ID.
terraform import hcptf_variable_set.defaults varset-3FgH8jMn6PqS2vXy
# By organization and name.
terraform import hcptf_variable_set.defaults acme/Defaults
