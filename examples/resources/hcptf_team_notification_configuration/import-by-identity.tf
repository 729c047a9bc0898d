import {
  to = hcptf_team_notification_configuration.slack
  identity = {
    id = "nc-7LpC4gMz9EkW3sHt"
  }
}
