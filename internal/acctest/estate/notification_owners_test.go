package estate_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(domain{
	Given: func(env *acctest.Env) map[string]string {
		return map[string]string{"notified_team": env.API.CreateNamed("teams", "notified")}
	},
})

func TestImportsProjectAndTeamNotifications(t *testing.T) {
	const ofProject, ofTeam = "hcptf_project_notification_configuration", "hcptf_team_notification_configuration"
	env := acctest.NewSandbox(t)
	project, team := "projects/"+env.API.CreateNamed("projects", "apps"), "teams/"+env.API.CreateNamed("teams", "ops")
	create := func(owner, name string) string {
		return env.API.Create(owner+"/notification-configurations", "notification-configurations",
			fmt.Sprintf(`{"name":%q,"destination-type":"slack","url":"https://hooks.example.com/a"}`, name)).ID()
	}
	inProject, inTeam := create(project, "chat/all"), create(team, "twin")
	create(team, "twin")
	env.ExpectImport(ofProject, inProject, "sandbox/apps/chat/all", fmt.Sprintf("{ id = %q }", inProject))
	env.ExpectImport(ofTeam, inTeam, "sandbox/ops/Default email notification")
	expectBadImports(env, ofTeam, []badImport{
		{inProject, "only those of teams"}, {"sandbox/ops/twin", "both named"}, {"sandbox/ops/none", "has no notification configuration named"},
	})
}
