package compatibility_test

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"

var _ = register(seed{
	Prepare: func(env *acctest.Env, _ *acctest.CLI) { env.API.CreateNamed("teams", "token-holders") },
	Secrets: map[string]string{"hcptf_team_token.this": "token", "hcptf_organization_token.this": "token"},
})
