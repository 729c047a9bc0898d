package configuration_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const (
	typeName = "hcptf_configuration_version"
	address  = typeName + ".test"
)

func version(workspaceID, arguments string) string {
	return fmt.Sprintf("resource %q \"test\" {\n  workspace_id = %q\n  %s\n}\n", typeName, workspaceID, arguments)
}

// inFolder points source_dir into the CLI's directory, which an in-process provider does not share.
func inFolder(cli *acctest.CLI) string {
	return fmt.Sprintf("source_dir = %q\n", filepath.Join(cli.Dir, "code"))
}

func upload(env *acctest.Env, workspaceID string, speculative bool) string {
	env.T.Helper()
	uploaded, err := runner.Upload(env.T.Context(), env.Client(), workspaceID, runner.Files(map[string]string{"main.tf": "# theirs"}),
		speculative)
	if err != nil {
		env.T.Fatal(err)
	}
	return uploaded.ID
}

func TestAccConfigurationVersion(t *testing.T) {
	env := acctest.New(t)
	workspace, dir := env.API.CreateWorkspace("app"), t.TempDir()
	config := version(workspace, fmt.Sprintf("source_dir = %q", dir))
	step := func(action plancheck.ResourceActionType, files map[string]string) resource.TestStep {
		return resource.TestStep{
			PreConfig:        func() { acctest.WriteFiles(t, dir, files) },
			Config:           config,
			ConfigPlanChecks: resource.ConfigPlanChecks{PreApply: []plancheck.PlanCheck{plancheck.ExpectResourceAction(address, action)}},
			Check: env.OnServer(address, "configuration-versions", map[string]string{
				"attributes.status": "uploaded", "attributes.auto-queue-runs": "false",
			}),
		}
	}
	env.Test(
		step(plancheck.ResourceActionCreate, map[string]string{"main.tf": "# one", ".terraformignore": "*.log"}),
		step(plancheck.ResourceActionNoop, map[string]string{"main.tf": "# one", "debug.log": "ignored"}),
		step(plancheck.ResourceActionReplace, map[string]string{"main.tf": "# two"}),
	)
	acctest.Equal(t, "versions", len(env.API.List("workspaces/"+workspace+"/configuration-versions")), 2)
	acctest.Equal(t, "runs", len(env.API.List("workspaces/"+workspace+"/runs")), 0)
}

func TestFilesThatChangeAfterThePlanCannotBreakIt(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := env.CLI()
	cli.Write(version(env.API.CreateWorkspace("app"), inFolder(cli)+"lifecycle { create_before_destroy = true }") +
		`resource "terraform_data" "after" { input = ` + address + `.content_hash }`)
	planThenEdit := func(action, content string) {
		t.Helper()
		acctest.Equal(t, "the action", cli.Plan("-out=saved").OK().Changes[address], action)
		cli.WriteFile("code/main.tf", content)
		cli.Run("apply", "saved").OK()
	}

	planThenEdit("create", "# generated")
	planThenEdit("", "# edited")
	planThenEdit("replace", "# generated")
	cli.ExpectEmptyPlan()

	if err := os.RemoveAll(filepath.Join(cli.Dir, "code")); err != nil {
		t.Fatal(err)
	}
	cli.Plan().OK().Says("missing or empty").Planned(nil)
}

func TestExpiredCodeStartsNothing(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspace := env.API.CreateWorkspace("app")
	cli := env.CLI()
	cli.Apply(version(workspace, `files = { "main.tf" = "# ours" }`))
	id := cli.ID(address)

	upload(env, workspace, false)
	env.API.Do(http.MethodPost, "configuration-versions/"+id+"/actions/archive", "")
	cli.Plan().OK().Says("no longer offers the code", "change its revision").Planned(nil)
	env.Sandbox.Inject(sandbox.Fault{Path: id, Status: http.StatusNotFound})
	cli.Plan().OK().Says("no longer offers the code").Planned(nil)

	restore := env.Sandbox.Inject(sandbox.Fault{Path: "^/api/v2/", Status: http.StatusNotFound})
	cli.Plan().Fails("not taken as deleted")
	restore()
	env.API.Delete("workspaces/" + workspace)
	cli.Plan().OK().Planned(map[string]string{address: "create"})
}

func TestAccConfigurationVersionImport(t *testing.T) {
	env := acctest.New(t)
	workspace := env.API.CreateWorkspace("app")
	speculative, id := upload(env, workspace, true), upload(env, workspace, false)
	env.ExpectImport(typeName, workspace+"/"+speculative, fmt.Sprintf("{ workspace_id = %q, id = %q }", workspace, id))
	env.ExpectBadImport(typeName, id, "ws-ID/cv-ID")
	env.ExpectBadImport(typeName, env.API.CreateWorkspace("other")+"/"+id, "has no configuration version")

	cli := env.CLI()
	cli.WriteFile("code/main.tf", "# theirs")
	cli.Apply(version(workspace, inFolder(cli)+`revision = "1"`) +
		fmt.Sprintf("import {\n  to = %s\n  id = \"%s/%s\"\n}\n", address, workspace, id)).
		Says("not uploaded again").Planned(map[string]string{address: "update"})
	acctest.Equal(t, "the ID", cli.ID(address), id)
	cli.WriteFile("code/main.tf", "# edited")
	cli.Plan().OK().Planned(map[string]string{address: "replace"})
}

func TestBadCodeIsRefusedAtPlanTime(t *testing.T) {
	env := acctest.NewSandbox(t)
	const workspace = "workspace_id = \"ws-1\"\n"
	env.ExpectInvalid(typeName, map[string]string{
		workspace + `files = { "../main.tf" = "" }`:              `"../main.tf" must be relative`,
		workspace + `files = {}`:                                 "at least 1",
		workspace + `files = { "main.tf" = null }`:               "[Nn]ull",
		workspace + "source_dir = \".\"\nfiles = { a = \"\" }\n": "cannot be specified when",
	})

	dir := t.TempDir()
	if err := os.Symlink("..", filepath.Join(dir, "up")); err != nil {
		t.Fatal(err)
	}
	env.ExpectInvalid(typeName, map[string]string{
		workspace: "exactly one of source_dir and files",
		workspace + fmt.Sprintf("source_dir = %q", dir): `link "up" leads to "..", outside`,
	})

	env.ExpectNoWrites(func() {
		env.CLI().Write(version("ws-1", `source_dir = "absent"`)).TryApply().Fails(`Cannot upload source_dir "absent"`, "no such file")
	})
}
