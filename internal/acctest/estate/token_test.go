package estate_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(domain{
	Given: func(env *acctest.Env) map[string]string {
		return map[string]string{"token_team": env.API.CreateNamed("teams", "token-holders")}
	},
	Secrets: []secret{
		{"tfe_team_token.described", "token", "example-team-token"},
		{"tfe_team_token.legacy", "token", "example-legacy-token"},
		{"tfe_organization_token.this", "token", "example-organization-token"},
	},
	Revised: []string{"hcptf_team_token.described"},
	NewIDs:  []string{"tfe_team_token.legacy", "tfe_organization_token.this"},
})

func TestImportsAPITokens(t *testing.T) {
	env := acctest.NewSandbox(t)
	team := env.API.CreateNamed("teams", "ci")
	described, legacy := env.API.CreateTeamToken(team, "deploy/prod").ID(), env.API.CreateTeamToken(team, "").ID()
	own := env.API.CreateOrganizationToken().ID()
	generated := env.ExpectImport("hcptf_team_token", described, legacy, team, "sandbox/ci", "sandbox/ci/deploy/prod",
		fmt.Sprintf("{ id = %q }", described))
	expectGenerated(t, generated, `description = "deploy/prod"`, fmt.Sprintf("team_id = %q", team))
	env.ExpectImport("hcptf_organization_token", "sandbox", "sandbox/"+own, fmt.Sprintf(`{ id = %q, organization = "sandbox" }`, own))

	expectBadImports(env, "hcptf_team_token", []badImport{
		{own, "not the token of a team"}, {"sandbox/ci/deploy", "has no token named"}, {"ci", "not of a form"},
	})
	expectBadImports(env, "hcptf_organization_token", []badImport{{"sandbox/" + legacy, "is " + own}})
}
