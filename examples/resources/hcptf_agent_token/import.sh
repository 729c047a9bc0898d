# By the IDs of the pool and the token. The server never shows the secret again, so `token` is null.
terraform import hcptf_agent_token.east apool-3MvD6rHs9ZpF2jUy/at-8WbG4nEk7QsC5tRz
# By ID alone, which searches the pools of the provider's organization.
terraform import hcptf_agent_token.east at-8WbG4nEk7QsC5tRz
