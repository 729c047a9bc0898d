package compatibility_test

var _ = register(seed{Secrets: map[string]string{"hcptf_agent_token.this": "token"}})
