# By the ID of the pool. The next plan shows each token that token_ids leaves out.
terraform import hcptf_agent_tokens_exclusive.build apool-Ex4mpleP00l1dAbc
