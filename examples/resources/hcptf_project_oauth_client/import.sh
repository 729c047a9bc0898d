# By the IDs of the project and the connection.
terraform import hcptf_project_oauth_client.payments prj-5HcN8wKd2YtF6sQa_oc-7TqB3mXe9RkV2hLw
# By organization, project and the connection's name.
terraform import hcptf_project_oauth_client.payments acme/payments/github
