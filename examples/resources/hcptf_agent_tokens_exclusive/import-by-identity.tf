import {
  to       = hcptf_agent_tokens_exclusive.build
  identity = { id = "apool-Ex4mpleP00l1dAbc" }
}
