# By ID.
terraform import hcptf_project_notification_configuration.slack nc-5QwT8bNk2YhD6rVx
# By the names of the organization, the project and the configuration.
terraform import hcptf_project_notification_configuration.slack acme/apps/Failures
