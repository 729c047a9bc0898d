package estate_test

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"

var _ = register(domain{
	Given: func(env *acctest.Env) map[string]string {
		return map[string]string{"team": env.API.CreateNamed("teams", "developers")}
	},
	Actions: map[string]string{"hcptf_remote_state_consumer.plain": "import"},
})
