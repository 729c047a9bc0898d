package examples_test

import "github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"

var withDeployers = setup{Prepare: func(env *acctest.Env) { env.API.CreateNamed("teams", "deployers") }}

var (
	_ = register("resources/hcptf_team_token", withDeployers)
	_ = register("ephemeral-resources/hcptf_team_token", withDeployers)
	_ = register("resources/hcptf_team_notification_configuration", withDeployers)
)
