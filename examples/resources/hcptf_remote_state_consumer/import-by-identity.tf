import {
  to = hcptf_remote_state_consumer.app
  identity = {
    workspace_id = "ws-4kQ8nTz2VbXc7RmA"
    consumer_id  = "ws-9HdLp3YsEw6JuF1g"
  }
}
