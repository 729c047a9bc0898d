import {
  to = hcptf_oauth_client.github
  identity = {
    id = "oc-7TqB3mXe9RkV2hLw"
  }
}
