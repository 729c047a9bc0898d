package estate_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/migrate"
)

func runMigrate(t *testing.T, cli *acctest.CLI) {
	t.Helper()
	var output bytes.Buffer
	if status := migrate.Main(t.Context(), "dev", []string{"--write", cli.Dir}, &output, &output); status != 0 {
		t.Fatalf("migrate exited with %d:\n%s", status, &output)
	}
}

// expectHarmless fails if an apply did anything to a resource but move, forget or update it, or start a teardown's watch.
func expectHarmless(t *testing.T, result acctest.Result, imports ...string) {
	t.Helper()
	for address, action := range result.Changes {
		switch {
		case action == "move" || action == "remove" || action == "update" || action == "read":
		case action == "create" && strings.HasPrefix(address, "hcptf_teardown."):
		case action == "import" && slices.Contains(imports, address):
		default:
			t.Errorf("the action on %s is %s", address, action)
		}
	}
}

func TestMigrateMovesEveryTypeWithNoWrite(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := recordedEstate(env, tfeOnTerraform)
	before := cli.State()
	cli.Write(withTFE(t, tfeOnTerraform, acctest.ReadFiles(t, "testdata/*/tfe.tf")))
	runMigrate(t, cli)
	env.ExpectNoWrites(func() {
		expectHarmless(t, cli.TryApply().OK())
		cli.ExpectEmptyPlan()
	})

	after := cli.State()
	for address := range before {
		typeName, _, _ := strings.Cut(address, ".")
		if _, moved := after[counterpart(address)]; !moved && !isAbsorbed(typeName) && address != "tfe_workspace_run.destroy" {
			t.Errorf("%s did not arrive", address)
		}
	}
	acctest.Equal(t, "the secret", cli.Attribute("hcptf_agent_token.site", "token"), recordedToken)
	for _, name := range []string{"both", "destroy"} {
		acctest.Equal(t, "the workspace of the teardown", cli.Attribute("hcptf_teardown."+name, "workspace_id"),
			cli.ID(`hcptf_workspace.vcs["`+name+`"]`))
	}
	if strings.Contains(cli.ReadFile("terraform.tfstate"), "hashicorp/tfe") {
		t.Error("the state still needs hashicorp/tfe")
	}
}

// idiomsCLI returns a CLI that installs its providers, as a user's does, in a configuration written as modules are.
func idiomsCLI(t *testing.T, env *acctest.Env) *acctest.CLI {
	env.Sandbox.CreateOrganization("other")
	cli := env.ProcessCLI()
	// The sandbox names a CLI configuration too, and the one with the mirror must win.
	cli.Environment = slices.Concat(env.Sandbox.Env(), cli.Environment)
	giveVariables(cli, prepare(env))
	for _, name := range []string{"main.tf", "app/main.tf"} {
		cli.WriteFile(name, strings.ReplaceAll(acctest.ReadFile(t, "testdata/idioms/"+name), "hashicorp/tfe", tfeOnTerraform))
	}
	return cli
}

const idiomsSummary = `{"branches":{"api":"main","web":"none"},"found":{},"inherited":"remote","members":["team-api","team-web"],` +
	`"modes":["agent","agent"],"outputs":[],"repos":[1,0],"resources":0}`

func TestMigratedModulesWorkFromScratchOnceTFEIsDropped(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := idiomsCLI(t, env)
	runMigrate(t, cli)
	for _, dir := range []string{".", "app"} {
		acctest.Must(t, os.Remove(filepath.Join(cli.Dir, dir, "moved_from_tfe.tf")))
	}
	runMigrate(t, cli)

	cli.Run("init", "-no-color").OK()
	cli.TryApply().OK()
	cli.ExpectEmptyPlan()
	acctest.Equal(t, "the summary", cli.Output("summary"), idiomsSummary)
	env.API.Expect("varsets/"+cli.ID("hcptf_variable_set.apps"), map[string]string{"attributes.workspace-count": "2"})
	env.API.Expect("organizations/other/workspaces/app", map[string]string{"attributes.queue-all-runs": "true"})
	env.API.Expect("organizations/sandbox/workspaces/team-web", map[string]string{"attributes.execution-mode": "local"})
	env.API.Expect("organizations/sandbox/workspaces/onsite-1", map[string]string{"attributes.execution-mode": "agent"})
}

// installRealProvider adds hashicorp/tfe to the mirror of a ProcessCLI, or skips the test.
func installRealProvider(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
	binary := os.Getenv("TFE_PROVIDER")
	if binary == "" {
		t.Skip("set TFE_PROVIDER to the path of a hashicorp/tfe binary")
	}
	mirror := filepath.Dir(strings.TrimPrefix(cli.Environment[len(cli.Environment)-1], "TF_CLI_CONFIG_FILE="))
	folder := filepath.Join(mirror, tfeOnTerraform, "0.79.0", runtime.GOOS+"_"+runtime.GOARCH)
	acctest.Must(t, os.MkdirAll(folder, 0o755))
	acctest.Must(t, os.Symlink(binary, filepath.Join(folder, "terraform-provider-tfe")))
	cli.Environment = append(cli.Environment, "HOME="+t.TempDir(), "SSL_CERT_FILE="+env.CACertFile)
}

// pending is what a team has written but not yet applied when it migrates.
const pending = `
moved {
  from = tfe_project.old
  to   = tfe_project.apps
}

moved {
  from = tfe_project_settings.old
  to   = tfe_project_settings.apps
}

moved {
  from = tfe_team.single
  to   = tfe_team.counted[0]
}

resource "tfe_team" "counted" {
  count = 1
  name  = "counted"
}

import {
  to = tfe_workspace.found
  id = "sandbox/found"
}

resource "tfe_workspace" "found" {
  name           = "found"
  queue_all_runs = false
}
`

func TestMigrateWithTheRealProvider(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := idiomsCLI(t, env)
	installRealProvider(t, env, cli)
	cli.WriteFile("policies/sentinel.hcl", `policy "a" { enforcement_level = "advisory" }`)
	cli.WriteFile("policies/a.sentinel", "main = rule { true }")
	cli.WriteFile("policies.tf", `
data "tfe_slug" "rules" { source_path = "policies" }

resource "tfe_policy_set" "rules" {
  name = "rules"
  slug = data.tfe_slug.rules
}`)
	config := cli.ReadFile("main.tf")
	older := strings.NewReplacer(`_project" "apps`, `_project" "old`, `_settings" "apps`, `_settings" "old`, ".apps.", ".old.")
	cli.WriteFile("main.tf", older.Replace(config)+`resource "tfe_team" "single" { name = "counted" }`)
	cli.Run("init", "-no-color").OK()
	cli.TryApply().OK()
	acctest.Equal(t, "the summary", cli.Output("summary"), idiomsSummary)

	// hashicorp/tfe keeps what is changed here, so the move must too.
	app := "workspaces/" + cli.ID("module.app.tfe_workspace.this")
	env.API.Patch(app, "workspaces", `{"description":"Set by hand","auto-apply":true}`)
	env.API.CreateWorkspace("found")
	cli.WriteFile("main.tf", config+pending)
	runMigrate(t, cli)
	env.ExpectNoWrites(func() {
		cli.Run("init", "-no-color").OK()
		expectHarmless(t, cli.TryApply().OK(), "hcptf_workspace.found")
		cli.ExpectEmptyPlan()
	})
	acctest.Equal(t, "the summary", cli.Output("summary"), idiomsSummary)
	if strings.Contains(cli.ReadFile("terraform.tfstate"), "hashicorp/tfe") {
		t.Error("the state still needs hashicorp/tfe")
	}

	cli.WriteFile("policies/a.sentinel", "main = rule { false }")
	env.Sandbox.ResetRequests()
	cli.TryApply().OK()
	acctest.Equal(t, "the uploads after an edit", env.Count("POST", "/versions$"), 1)
}
