import {
  to = hcptf_project_notification_configuration.slack
  identity = {
    id = "nc-5QwT8bNk2YhD6rVx"
  }
}
