# By ID.
terraform import hcptf_oauth_client.github oc-7TqB3mXe9RkV2hLw
# By organization and name.
terraform import hcptf_oauth_client.github acme/github
