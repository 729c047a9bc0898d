# By ID.
terraform import hcptf_agent_pool.build apool-3MvD6rHs9ZpF2jUy
# By organization and name.
terraform import hcptf_agent_pool.build acme/build
