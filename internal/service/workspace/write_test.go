package workspace_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

var updated = map[string]string{address: "update"}

func TestUpdateLeavesAloneWhatChangedSinceThePlan(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.AddRepository("acme/app", map[string]string{"main.tf": ""})
	config := func(branch string) string {
		return workspace(fmt.Sprintf(`vcs_repo = { identifier = "acme/app", oauth_token_id = %q, branch = %q }`,
			env.Sandbox.OAuthTokenID(), branch))
	}
	cli := env.CLI()
	cli.Write(config("one")).TryApply().OK()
	cli.Write(config("two")).Plan("-out=saved").OK()
	key := env.API.CreateSSHKey("theirs")
	env.API.Patch(pathOf(cli), "workspaces", `{"description":"theirs","vcs-repo":{"ingress-submodules":true}}`)
	env.API.Patch(pathOf(cli)+"/relationships/ssh-key", "workspaces", fmt.Sprintf(`{"id":%q}`, key))

	cli.TryApply("saved").OK()
	env.API.Expect(pathOf(cli), map[string]string{
		"attributes.vcs-repo.branch": "two", "attributes.vcs-repo.ingress-submodules": "true",
		"attributes.description": "theirs", "relationships.ssh-key.data.id": key,
	})
	cli.Plan().OK().Planned(updated)
}

func TestAdoptionSendsAConstraintThatThePinnedVersionMeets(t *testing.T) {
	env := acctest.NewSandbox(t)
	id := env.API.Create(env.API.In("workspaces"), "workspaces", `{"name":"app","terraform-version":"1.9.2"}`).ID()
	env.CLI().Apply(workspace("adopt_existing = true\nterraform_version = \"~> 1.9.0\"")).Says(`terraform_version: "1.9.2" -> "~> 1.9.0"`)
	env.API.Expect("workspaces/"+id, map[string]string{"attributes.terraform-version": "~> 1.9.0"})
}

func TestConflictInsideAModuleSaysWhereTheImportGoes(t *testing.T) {
	env := acctest.NewSandbox(t)
	id, cli := env.API.CreateWorkspace("app"), env.ProcessCLI()
	cli.WriteFile("stack/main.tf", acctest.RequiredProviders+`resource "hcptf_workspace" "test" { name = "app" }`)
	const call = "module \"stack\" { source = \"./stack\" }\n"
	cli.Write(call).TryApply().Fails("to the root module", `module\.MODULE\.hcptf_workspace\.NAME`, id, "adopt_existing = true")
	cli.Write(call + fmt.Sprintf("import {\nto = module.stack.hcptf_workspace.test\nid = %q\n}", id)).TryApply().OK()
	acctest.Equal(t, "the ID", cli.ID("module.stack."+address), id)
}

func TestAccWorkspaceExemptFromAutoDestroy(t *testing.T) {
	env := acctest.New(t)
	project := env.API.CreateNamed("projects", "brief")
	env.API.Patch("projects/"+project, "projects", `{"auto-destroy-activity-duration":"2d"}`)
	cli := env.CLI()
	apply := func(arguments, inherits, duration string) acctest.Result {
		t.Helper()
		result := cli.Apply(workspace(fmt.Sprintf("project_id = %q\n%s", project, arguments)))
		env.API.Expect(pathOf(cli), map[string]string{
			"attributes.inherits-project-auto-destroy": inherits, "attributes.auto-destroy-activity-duration": duration,
		})
		acctest.Equal(t, "what state shows", cli.Attribute(address, "inherits_project_auto_destroy"), inherits)
		return result
	}
	const exempt = "inherits_project_auto_destroy = false\n"
	apply(exempt, "false", "")
	apply(exempt+`auto_destroy_at = "2099-01-31T18:00:00Z"`, "false", "")
	apply(exempt, "false", "")
	apply("inherits_project_auto_destroy = true", "true", "2d")
	env.API.Patch(pathOf(cli), "workspaces", `{"inherits-project-auto-destroy":false}`)
	apply("", "false", "").Planned(nil)

	env.ExpectInvalid("hcptf_workspace", map[string]string{
		"name = \"a\"\ninherits_project_auto_destroy = true\nauto_destroy_activity_duration = \"1d\"": "either follows its project",
	})
}

func TestServerThatSharesStateByDefault(t *testing.T) {
	env := acctest.NewSandbox(t, acctest.WithQuirks(sandbox.Quirks{GlobalRemoteStateByDefault: true}))
	cli := env.CLI()
	cli.Apply(acctest.ReadFile(t, "../../../examples/resources/hcptf_remote_state_consumer/resource.tf") +
		"resource \"hcptf_workspace\" \"test\" {\nname = \"test\"\nproject_remote_state = true\n}\n")
	for name, shares := range map[string]string{"network": "false", "test": "false", "app": "true"} {
		env.API.Expect("workspaces/"+cli.ID("hcptf_workspace."+name), map[string]string{"attributes.global-remote-state": shares})
	}
}
