import {
  to = hcptf_configuration_version.app
  identity = {
    workspace_id = "ws-CH5in3chf8RJjrVd"
    id           = "cv-ntv3HbhJqvFzamy7"
  }
}
