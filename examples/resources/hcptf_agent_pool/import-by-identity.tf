import {
  to = hcptf_agent_pool.build
  identity = {
    id = "apool-3MvD6rHs9ZpF2jUy"
  }
}
