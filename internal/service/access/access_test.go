package access_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

// targets holds what the tests grant access to and for.
type targets struct{ team, workspace, project string }

func newTargets(env *acctest.Env, name string) targets {
	return targets{env.API.CreateNamed("teams", name), env.API.CreateWorkspace(name), env.API.CreateNamed("projects", name)}
}

func (to targets) config(onWorkspace, onProject string) string {
	return fmt.Sprintf(`
		resource "hcptf_team_access" "test" {
		  team_id      = %[1]q
		  workspace_id = %[2]q
		  %[4]s
		}
		resource "hcptf_team_project_access" "test" {
		  team_id    = %[1]q
		  project_id = %[3]q
		  %[5]s
		}
		output "runs" { value = [hcptf_team_access.test.permissions.runs, hcptf_team_project_access.test.workspace_access.runs] }
		`, to.team, to.workspace, to.project, onWorkspace, onProject)
}

func grantOutside(env *acctest.Env, target, targetID, teamID, attributes string) string {
	return env.API.Do(http.MethodPost, "team-"+target+"s", fmt.Sprintf(
		`{"data":{"type":"team-%[1]ss","attributes":%[4]s,`+
			`"relationships":{"team":{"data":{"type":"teams","id":%[3]q}},%[1]q:{"data":{"type":"%[1]ss","id":%[2]q}}}}}`,
		target, targetID, teamID, attributes)).ID()
}

func TestAccLeavingAFixedLevelKeepsNoneOfItsPermissions(t *testing.T) {
	env := acctest.New(t)
	to := newTargets(env, "app")
	onServer := func(workspace, project map[string]string) resource.TestCheckFunc {
		return resource.ComposeTestCheckFunc(
			env.OnServer("hcptf_team_access.test", "team-workspaces", workspace),
			env.OnServer("hcptf_team_project_access.test", "team-projects", project))
	}
	env.Test(
		resource.TestStep{
			Config: to.config(`access = "admin"`, `access = "admin"`) + `data "hcptf_team" "test" { name = "@@app" }`,
			Check: resource.ComposeTestCheckFunc(
				resource.TestCheckResourceAttr("hcptf_team_access.test", "permissions.state_versions", "write"),
				resource.TestCheckResourceAttr("hcptf_team_project_access.test", "project_access.teams", "manage"),
				resource.TestCheckResourceAttr("data.hcptf_team.test", "id", to.team),
				resource.TestCheckResourceAttr("data.hcptf_team.test", "visibility", "secret"),
			),
		},
		resource.TestStep{
			Config: to.config(`permissions = { runs = "plan" }`, "access = \"custom\"\n workspace_access = { locking = true }"),
			Check: onServer(
				map[string]string{
					"attributes.access": "custom", "attributes.runs": "plan", "attributes.state-versions": "none", "attributes.run-tasks": "false",
				},
				map[string]string{
					"attributes.workspace-access.locking": "true", "attributes.workspace-access.delete": "false",
					"attributes.project-access.teams": "none",
				}),
		},
	)
}

func TestAccGeneratedAccessCanBeCreatedAgain(t *testing.T) {
	env := acctest.New(t)
	a, b := newTargets(env, "one"), newTargets(env, "two")
	fixed := grantOutside(env, "workspace", a.workspace, a.team, `{"access":"plan"}`)
	chosen := grantOutside(env, "workspace", a.workspace, b.team, `{"access":"custom","runs":"apply","workspace-locking":true}`)
	named := grantOutside(env, "workspace", b.workspace, a.team, `{"access":"admin"}`)
	identified := grantOutside(env, "workspace", b.workspace, b.team, `{"access":"read"}`)
	generated := env.ExpectImport("hcptf_team_access", fixed, env.Organization+"/"+env.Name("one")+"/"+chosen,
		env.Organization+"/"+env.Name("two")+"/"+env.Name("one"), fmt.Sprintf(`{ id = %q }`, identified))

	maintain := grantOutside(env, "project", a.project, a.team, `{"access":"maintain"}`)
	grantOutside(env, "project", a.project, b.team, `{"access":"custom","workspace-access":{"runs":"plan"}}`)
	generated += env.ExpectImport("hcptf_team_project_access", maintain, env.Organization+"/"+env.Name("one")+"/"+env.Name("two"))

	// It names both a fixed level and its permissions, which the server refuses together.
	for _, id := range []string{fixed, named} {
		env.API.Delete("team-workspaces/" + id)
	}
	env.API.Delete("team-projects/" + maintain)
	cli := env.CLI().Write(generated)
	cli.TryApply().Fails(`import \{ to = hcptf_team_access.NAME id = "` + chosen + `" \}`)
	acctest.Equal(t, "the level", cli.Attribute("hcptf_team_access.imported0", "access"), "plan")
	acctest.Equal(t, "the level", cli.Attribute("hcptf_team_project_access.imported0", "access"), "maintain")
}

func TestInvalidAccess(t *testing.T) {
	env := acctest.NewSandbox(t)
	const ids = "team_id = \"team-1\"\n workspace_id = \"ws-1\"\n"
	env.ExpectInvalid("hcptf_team_access", map[string]string{
		ids:                                    "Set access to a fixed level, or set permissions",
		ids + `access = "maintain"`:            "must be one of",
		ids + `permissions = { runs = "all" }`: "permissions.runs",
		"team_id = \"ops\"\n workspace_id = \"ws-1\"\n access = \"read\"": "not a name",
	})
	env.ExpectInvalid("hcptf_team_access", map[string]string{
		ids + "access = \"admin\"\n permissions = { runs = \"read\" }": `The level "admin" fixes this at "apply"`,
		ids + "access = \"read\"\n permissions = { run_tasks = true }": `The level "read" fixes this at false`,
	})
	env.ExpectInvalid("hcptf_remote_state_consumer", map[string]string{
		"workspace_id = \"ws-1\"\n consumer_id = \"ws-1\"": "must differ from workspace_id",
	})
	env.ExpectBadImport("hcptf_team_access", "app/ops", "tws-ID ORGANIZATION/WORKSPACE/tws-ID ORGANIZATION/WORKSPACE/TEAM")
}

func TestAccStateConsumerIsOneGrantAmongOthers(t *testing.T) {
	env := acctest.New(t)
	network, app, theirs := env.API.CreateWorkspace("network"), env.API.CreateWorkspace("app"), env.API.CreateWorkspace("theirs")
	consumers := "workspaces/" + network + "/relationships/remote-state-consumers"
	share := func(attributes string) { env.API.Patch("workspaces/"+network, "workspaces", attributes) }
	listed := func() string { return acctest.JSON(env.API.List(consumers + "?show_only_configured=true")) }
	env.API.Relate(http.MethodPost, consumers, "workspaces", theirs)
	env.ExpectImport("hcptf_remote_state_consumer", network+"_"+theirs, env.Organization+"/"+env.Name("network")+"/"+env.Name("theirs"),
		fmt.Sprintf(`{ workspace_id = %q, consumer_id = %q }`, network, theirs))

	// Sharing with the project lets app in too, but is no grant.
	share(`{"project-remote-state":true}`)
	cli := env.CLI()
	cli.Apply(fmt.Sprintf("resource \"hcptf_remote_state_consumer\" \"test\" {\n workspace_id = %q\n consumer_id = %q\n}", network, app))
	acctest.Equal(t, "app is listed", strings.Contains(listed(), app), true)

	share(`{"project-remote-state":false,"global-remote-state":true}`)
	cli.Destroy().Fails("Set global_remote_state = false")
	share(`{"global-remote-state":false}`)
	cli.Destroy().OK()
	acctest.Equal(t, "app is listed", strings.Contains(listed(), app), false)
	acctest.Equal(t, "the other consumer is listed", strings.Contains(listed(), theirs), true)
}
