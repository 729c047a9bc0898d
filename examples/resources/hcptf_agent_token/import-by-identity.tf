import {
  to = hcptf_agent_token.east
  identity = {
    agent_pool_id = "apool-3MvD6rHs9ZpF2jUy"
    id            = "at-8WbG4nEk7QsC5tRz"
  }
}
