package estate_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var _ = register(domain{
	Secrets: []secret{{"tfe_agent_token.site", "token", recordedToken}},
	Revised: []string{"hcptf_agent_token.site"},
	Listed:  2,
})

const recordedToken = "example-agent-token"

func TestImportsPoolsAndTokens(t *testing.T) {
	env := acctest.NewSandbox(t)
	objects := existing(env)
	token, pool := objects["tfe_agent_token.site"].ID(), objects["tfe_agent_pool.shared"].ID()
	env.ExpectImport("hcptf_agent_pool", append(idsOf(objects, "tfe_agent_pool"), "sandbox/scoped", fmt.Sprintf("{ id = %q }", pool))...)
	env.ExpectImport("hcptf_agent_token", append(idsOf(objects, "tfe_agent_token"),
		pool+"/"+token, fmt.Sprintf("{ id = %q, agent_pool_id = %q }", token, pool))...)
}

func TestAccImportedTokenIsReplacedOnlyByItsSecondRevision(t *testing.T) {
	env := acctest.New(t)
	pool := env.NewPool("build")
	token := pool.AddToken("site")
	config := fmt.Sprintf(`
		variable "revision" { default = "1" }
		import {
			to = hcptf_agent_token.site
			id = %q
		}
		resource "hcptf_agent_token" "site" {
			agent_pool_id = %q
			description   = "site"
			revision      = var.revision
		}`, token, pool.ID)
	cli := env.CLI()
	cli.Apply(config)
	pool.ExpectTokens(token)
	acctest.Equal(t, "the secret", cli.Attribute("hcptf_agent_token.site", "token"), "")
	cli.Plan("-var=revision=2").OK().Planned(map[string]string{"hcptf_agent_token.site": "replace"})
}

func TestImportSaysWhatIsWrongWithTheIDOfAPool(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.NewPool("build")
	expectBadImports(env, "hcptf_agent_pool", []badImport{
		{"sandbox/buil", "apool-ID ORGANIZATION/NAME"},
	})
}

func TestImportSaysWhatIsWrongWithTheIDOfAToken(t *testing.T) {
	env := acctest.NewSandbox(t)
	pool := env.NewPool("build")
	expectBadImports(env, "hcptf_agent_token", []badImport{
		{pool.ID, "not of a form.*apool-ID/at-ID"},
		{pool.ID + "/at-0123456789abcdef", "apool-ID/at-ID"},
	})
}

func TestQueryFiltersPools(t *testing.T) {
	acctest.RequireTerraform(t, "1.14")
	env := acctest.NewSandbox(t)
	existing(env)
	expectQueries(env, "hcptf_agent_pool", []queryCase{
		{"", "scoped shared"},
	})
}
