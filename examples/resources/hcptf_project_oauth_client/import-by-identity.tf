import {
  to = hcptf_project_oauth_client.payments
  identity = {
    project_id      = "prj-5HcN8wKd2YtF6sQa"
    oauth_client_id = "oc-7TqB3mXe9RkV2hLw"
  }
}
