package workspace_test

import (
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func addTagName(env *acctest.Env, path, name string) {
	env.API.Do("POST", path+"/relationships/tags", `{"data":[{"type":"tags","attributes":{"name":"`+name+`"}}]}`)
}

func TestAdditionalTagsAreLeftAloneOnRequest(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	expect := func(want string) {
		t.Helper()
		acctest.Equal(t, "the server's tags", acctest.JSON(env.API.Tags(pathOf(cli)))+env.API.Get(pathOf(cli)).Text("attributes.tag-names"), want)
	}
	const ignoring = "ignore_additional_tags = true\n"
	cli.Apply(workspace("tags = { a = \"1\" }\ntag_names = [\"x\"]"))
	env.API.AddTag(pathOf(cli), "theirs", "1")
	addTagName(env, pathOf(cli), "other")

	env.ExpectNoWrites(func() { cli.Apply(workspace(ignoring + "tags = { a = \"1\" }\ntag_names = [\"x\"]")) })
	cli.Apply(workspace(ignoring + "tags = { b = \"2\" }\ntag_names = []"))
	expect(`{"b":"2","theirs":"1"}["other"]`)
	cli.Apply(workspace("tags = { b = \"2\" }\ntag_names = []")).Says("Additional tags will be removed")
	expect(`{"b":"2"}[]`)
}

func TestInheritedTagsStayApart(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	const project = "resource \"hcptf_project\" \"main\" {\nname = \"main\"\ntags = { team = \"core\", tier = \"1\" }\n}\n"
	cli.Apply(project + workspace("project_id = hcptf_project.main.id") + `output "tags" { value = hcptf_workspace.test.effective_tags }`)
	acctest.Equal(t, "the effective tags", cli.Output("tags"), `{"team":"core","tier":"1"}`)

	cli.Apply(project + workspace("project_id = hcptf_project.main.id\ntags = { tier = \"2\" }"))
	acctest.Equal(t, "the tags", cli.Attribute(address, "tags")+cli.Attribute(address, "effective_tags"),
		`{"tier":"2"}{"team":"core","tier":"2"}`)
}

func TestCopiesOfFlatTagsAreNoDrift(t *testing.T) {
	for name, mirrored := range map[string]bool{"made by the CLI": false, "made by the server": true} {
		t.Run(name, func(t *testing.T) {
			env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{MirrorFlatTags: mirrored}))
			cli := env.CLI()
			cli.Apply(workspace("tags = { a = \"1\", bare = \"\" }\ntag_names = [\"app\", \"old\"]"))
			if !mirrored {
				env.API.AddTag(pathOf(cli), "app", "")
				env.API.AddTag(pathOf(cli), "old", "")
				cli.ExpectEmptyPlan()
			}
			cli.Apply(workspace("tags = { a = \"2\" }\ntag_names = [\"app\"]"))
			acctest.Equal(t, "the server's tags", acctest.JSON(env.API.Tags(pathOf(cli))), `{"a":"2","app":""}`)
		})
	}
}

func TestAccWorkspaceInheritsFromItsProject(t *testing.T) {
	env := acctest.New(t)
	env.API.Require("projects")
	config := func(arguments string) string {
		return workspace("project_id = hcptf_project.main.id\n"+arguments) + `
			resource "hcptf_project" "main" {
			  name                           = "@@main"
			  tags                           = { team = "core" }
			  default_execution_mode         = "local"
			  auto_destroy_activity_duration = "3d"
			}`
	}
	cli := env.CLI()
	cli.Apply(config("tags = { own = \"yes\" }\nexecution_mode = \"remote\"\nauto_destroy_activity_duration = \"2h\""))
	acctest.Equal(t, "the effective tags", cli.Attribute(address, "effective_tags"), `{"own":"yes","team":"core"}`)
	cli.Apply(config("tags = {}"))
	env.API.Expect(pathOf(cli), map[string]string{"attributes.execution-mode": "local", "attributes.auto-destroy-activity-duration": "3d"})
	acctest.Equal(t, "the tags", acctest.JSON(env.API.Tags(pathOf(cli))), "{}")
}

func TestListingATagThatIsThereMakesItOurs(t *testing.T) {
	env := acctest.NewSandbox(t)
	path, cli := "workspaces/"+env.API.CreateWorkspace("app"), env.CLI()
	for _, name := range []string{"x", "y"} {
		env.API.AddTag(path, name, "1")
		addTagName(env, path, "flat-"+name)
	}
	const adopting = "adopt_existing = true\nignore_additional_tags = true\n"
	cli.Write(workspace(adopting)).TryApply().OK()
	env.ExpectNoWrites(func() { cli.Apply(workspace(adopting + `tags = { x = "1", y = "1" }`)) })
	// The flat tag that was never listed is somebody else's, though the plan cannot hide it.
	cli.Apply(workspace(adopting + "tags = { x = \"1\" }\ntag_names = [\"flat-x\"]")).Says(`stay on the server: flat-y\.`)
	acctest.Equal(t, "the server's tags", acctest.JSON(env.API.Tags(path))+env.API.Get(path).Text("attributes.tag-names"),
		`{"x":"1"}["flat-x","flat-y"]`)
}

func TestTagsStayOursWhileTheirArgumentIsUnset(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	const ignoring = "ignore_additional_tags = true\n"
	for _, arguments := range []string{`tags = { a = "1" }`, ignoring, ignoring + `tags = { b = "2" }`} {
		cli.Write(workspace(arguments)).TryApply().OK()
	}
	acctest.Equal(t, "the server's tags", acctest.JSON(env.API.Tags(pathOf(cli))), `{"b":"2"}`)
}
