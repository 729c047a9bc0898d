# By the IDs of the workspace and its consumer.
terraform import hcptf_remote_state_consumer.app ws-4kQ8nTz2VbXc7RmA_ws-9HdLp3YsEw6JuF1g
# By organization, workspace and consumer.
terraform import hcptf_remote_state_consumer.app acme/network/app
