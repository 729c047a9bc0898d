# By ID.
terraform import hcptf_team_notification_configuration.slack nc-7LpC4gMz9EkW3sHt
# By the names of the organization, the team and the configuration.
terraform import hcptf_team_notification_configuration.slack acme/deployers/Requests
