# By ID.
terraform import hcptf_no_code_module.network nocode-9HdV3mPs6YfK2tQa
# By the organization, name and provider of its registry module.
terraform import hcptf_no_code_module.network acme/network/aws
