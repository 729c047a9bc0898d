import {
  to = hcptf_notification_configuration.slack
  identity = {
    id = "nc-8MvX4eQf2ZsW6pBg"
  }
}
