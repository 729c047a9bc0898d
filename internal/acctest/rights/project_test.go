package rights

import (
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

const project = `
data "hcptf_project" "shop" { name = "shop" }

resource "hcptf_workspace" "shop" {
  count       = 3
  name        = "shop-${count.index}"
  project_id  = data.hcptf_project.shop.id
  description = "$N"
}

resource "hcptf_variable" "size" {
  count        = 3
  workspace_id = hcptf_workspace.shop[count.index].id
  category     = "terraform"
  key          = "size"
  value        = "$N"
}

resource "hcptf_variable_set" "shop" {
  name              = "shop"
  parent_project_id = data.hcptf_project.shop.id
}

resource "hcptf_variable" "region" {
  variable_set_id = hcptf_variable_set.shop.id
  category        = "env"
  key             = "REGION"
  value           = "$N"
}

resource "hcptf_workspace_variable_set" "shop" {
  workspace_id    = hcptf_workspace.shop[0].id
  variable_set_id = hcptf_variable_set.shop.id
}

resource "hcptf_module" "shop" {
  workspace_id    = hcptf_workspace.shop[0].id
  source          = "acme/network/cloud"
  revision        = "$N"
  deletion_policy = "destroy"
  depends_on      = [hcptf_variable.size, hcptf_variable.region, hcptf_workspace_variable_set.shop]
}`

func TestMaintainingOneProject(t *testing.T) {
	env, _ := estate(t)
	env.Token = env.API.NewRole("shop", "{}").OnProject(env.API.CreateNamed("projects", "shop"), `{"access":"maintain"}`).Token
	cli := env.CLI()
	cli.Apply(edition(project, 1))
	cli.Apply(edition(project, 2))
	env.API.ExpectRuns(cli.ID("hcptf_workspace.shop[0]"), "applied", "applied")

	// Such a token can still tell a deletion from a loss of access.
	env.API.Delete("workspaces/" + cli.ID("hcptf_workspace.shop[2]"))
	cli.Apply(edition(project, 2))
	cli.Destroy().OK()
	acctest.Equal(t, "the workspaces left", len(env.API.List(env.API.In("workspaces"))), 2)
	env.ExpectNothingDenied()
}

func TestManagingProjectsAndPools(t *testing.T) {
	env, _ := estate(t)
	env.API.Create(env.API.In("teams"), "teams", `{"name":"readers","visibility":"organization"}`)
	env.Token = env.API.NewRole("platform", `{"manage-projects":true,"manage-workspaces":true,"manage-agent-pools":true}`).Token
	const config = `
data "hcptf_team" "readers" { name = "readers" }

resource "hcptf_project" "shop" {
  name        = "shop"
  description = "$N"
}

resource "hcptf_team_project_access" "readers" {
  project_id = hcptf_project.shop.id
  team_id    = data.hcptf_team.readers.id
  access     = "read"
}

resource "hcptf_variable_set" "shared" { name = "shared" }

resource "hcptf_project_variable_set" "shared" {
  project_id      = hcptf_project.shop.id
  variable_set_id = hcptf_variable_set.shared.id
}

resource "hcptf_agent_pool" "shop" { name = "shop-$N" }

resource "hcptf_agent_token" "shop" {
  agent_pool_id = hcptf_agent_pool.shop.id
  description   = "shop"
  revision      = "$N"
}`
	cli := env.CLI()
	cli.Apply(edition(config, 1))
	cli.Apply(edition(config, 2))
	env.API.Expect("projects/"+cli.ID("hcptf_project.shop"), map[string]string{"attributes.description": "2"})
	cli.Destroy().OK()
	acctest.Equal(t, "the pools left", len(env.API.List(env.API.In("agent-pools"))), 0)
	env.ExpectNothingDenied()
}
