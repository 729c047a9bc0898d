package project_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

const address = "hcptf_project.test"

func TestAccProject(t *testing.T) {
	env := acctest.New(t)
	env.API.Require("projects")
	env.Test(
		resource.TestStep{
			Config: `
				resource "hcptf_project" "test" {
				  name                   = "@@platform"
				  description            = "first"
				  default_execution_mode = "local"
				  tags                   = { team = "core" }
				}
				data "hcptf_project" "test" { name = upper(hcptf_project.test.name) }`,
			Check: resource.ComposeTestCheckFunc(
				env.OnServer(address, "projects", map[string]string{"attributes.description": "first", "attributes.default-execution-mode": "local"}),
				resource.TestCheckResourceAttrPair("data.hcptf_project.test", "id", address, "id"),
				resource.TestCheckResourceAttr("data.hcptf_project.test", "tags.team", "core"),
			),
		},
		resource.TestStep{
			Config: `resource "hcptf_project" "test" { name = "@@renamed" }`,
			ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{
				plancheck.ExpectResourceAction(address, plancheck.ResourceActionUpdate),
			}},
			Check: env.OnServer(address, "projects", map[string]string{
				"attributes.name": env.Name("renamed"), "attributes.description": "", "attributes.setting-overwrites.default-execution-mode": "false",
			}),
		},
	)
}

func TestAccProjectImport(t *testing.T) {
	env := acctest.New(t)
	name := env.Name("two words")
	id := env.API.Create(env.API.In("projects"), "projects", fmt.Sprintf(`{"name":%q,"auto-destroy-activity-duration":"3d"}`, name)).ID()
	env.API.AddTag("projects/"+id, "team", "core")

	env.ExpectImport("hcptf_project", id, env.Organization+"/"+name, fmt.Sprintf(`{ id = %q }`, id))
	env.ExpectBadImport("hcptf_project", "platform", "prj-ID ORGANIZATION/NAME")
}

func TestAccProjectAdoptionAndRetention(t *testing.T) {
	env := acctest.New(t)
	id := env.API.Create(env.API.In("projects"), "projects", fmt.Sprintf(`{"name":%q,"description":"old"}`, env.Name("taken"))).ID()
	env.API.AddTag("projects/"+id, "theirs", "kept")
	config := `
		resource "hcptf_project" "test" {
		  name                   = "@@taken"
		  description            = "new"
		  tags                   = %s
		  ignore_additional_tags = true
		  deletion_policy        = "retain"
		  adopt_existing         = %t
		}`
	cli := env.CLI()

	cli.Write(fmt.Sprintf(config, `{ ours = "1" }`, false)).TryApply().Fails(`import \{ to = hcptf_project.NAME id = "` + id + `" \}`)
	cli.Apply(fmt.Sprintf(config, `{ ours = "1" }`, true)).Says("Adopted project", `description: "old" -> "new"`)
	acctest.Equal(t, "the ID", cli.ID(address), id)

	cli.Apply(fmt.Sprintf(config, `{ other = "2" }`, true))
	acctest.Equal(t, "the server's tags", acctest.JSON(env.API.Tags("projects/"+id)), `{"other":"2","theirs":"kept"}`)

	cli.Destroy().OK()
	env.API.Expect("projects/"+id, map[string]string{"attributes.description": "new"})
}

func TestProjectInvalidArguments(t *testing.T) {
	acctest.NewSandbox(t).ExpectInvalid("hcptf_project", map[string]string{
		`name = "ab"`:      "3 to 40",
		`name = " spaced"`: "inner spaces",
		"name = \"abc\"\n default_execution_mode = \"agent\"":      "needs default_agent_pool_id",
		"name = \"abc\"\n default_agent_pool_id = \"apool-1\"":     `needs default_execution_mode = "agent"`,
		"name = \"abc\"\n auto_destroy_activity_duration = \"2w\"": "followed by d or h",
		"name = \"abc\"\n tags = { \"hc:x\" = \"y\" }":             "reserved",
	})
}
