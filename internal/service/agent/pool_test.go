package agent_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

func TestAccAgentPoolAdoptionAndDeletion(t *testing.T) {
	env := acctest.New(t)
	id := env.API.Create(env.API.In("agent-pools"), "agent-pools", fmt.Sprintf(`{"name":%q}`, env.Name("pool"))).ID()
	user := env.API.Create(env.API.In("workspaces"), "workspaces",
		fmt.Sprintf(`{"name":%q,"execution-mode":"agent","agent-pool-id":%q}`, env.Name("user"), id)).ID()
	config := func(arguments string) string {
		return fmt.Sprintf("resource \"hcptf_agent_pool\" \"test\" {\nname = \"@@pool\"\norganization_scoped = false\nallowed_workspace_ids "+
			"= [%q]\n%s\n}\n", user, arguments)
	}
	cli := env.CLI()
	cli.Write(config("")).TryApply().Fails(`id = "` + id + `"`)
	cli.Apply(config("adopt_existing = true")).Says("Adopted agent pool", "organization_scoped: true -> false")

	cli.Destroy().Fails("The pool is used by " + user)
	cli.Write(config(`deletion_policy = "retain"`)).TryApply().OK()
	cli.Destroy().OK()
	env.API.Expect("agent-pools/"+id, map[string]string{"relationships.allowed-workspaces.data.0.id": user})
}

func TestAccRetainedTokenStaysValid(t *testing.T) {
	env := acctest.New(t)
	pool := env.NewPool("pool")
	cli := env.CLI()
	cli.Apply(fmt.Sprintf(`
		resource "hcptf_agent_token" "test" {
		  for_each        = toset(["revoke", "retain"])
		  agent_pool_id   = %q
		  description     = each.key
		  deletion_policy = each.key
		}`, pool.ID))
	retained := cli.ID(`hcptf_agent_token.test["retain"]`)
	cli.Destroy().OK()
	pool.ExpectTokens(retained)
}
