package access_test

import (
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestGroupTakesThePlaceOfATeam(t *testing.T) {
	env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{NoTeams: true}))
	to := targets{env.Sandbox.CreateGroup(), env.API.CreateWorkspace("app"), env.API.CreateNamed("projects", "app")}
	cli := env.CLI()
	cli.Apply(to.config(`access = "read"`, `access = "read"`))
	env.API.Expect("team-workspaces/"+cli.ID("hcptf_team_access.test"), map[string]string{"relationships.team.data.id": to.team})
	env.API.Expect("team-projects/"+cli.ID("hcptf_team_project_access.test"), map[string]string{"relationships.team.data.id": to.team})
	env.ExpectImport("hcptf_team_access", "sandbox/app/"+to.team)
	env.CLI().Write(`data "hcptf_team" "test" { name = "owners" }`).Plan().Fails("HCP Europe has groups")
}
