package export

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const fixtures = "../acctest/compatibility/testdata"

// fillWithEveryType applies the configuration that has every resource, and adds text that is hard to write.
func fillWithEveryType(t *testing.T, env *acctest.Env) {
	env.API.CreateNamed("teams", "developers")
	env.API.CreateNamed("teams", "token-holders")
	env.API.CreateRunTask("scanner")
	env.AddMember("ada")
	env.Sandbox.AddRepository("acme/network", map[string]string{"main.tf": ""})
	env.Sandbox.AddRepository("acme/policies", map[string]string{"sentinel/sentinel.hcl": ""})
	env.Sandbox.AddRepository("acme/terraform-aws-network", map[string]string{"main.tf": `variable "size" {}`})
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{Outputs: map[string]sandbox.Output{
		"zones": {Value: `"a"`}, "password": {Value: `"example"`, Sensitive: true},
	}})
	cli := env.CLI()
	cli.WriteFile("all.auto.tfvars.json", acctest.JSON(acctest.Object{
		"registry_key": acctest.NewGPGKey(t), "oauth_token_id": env.Sandbox.OAuthTokenID(),
		"installation_id": env.Sandbox.GitHubAppInstallationID(),
	}))
	config := acctest.ReadFiles(t, fixtures+"/resources/*.tf") + acctest.ReadFile(t, "testdata/more.tf")
	cli.Write(strings.ReplaceAll(config, `"testdata/`, `"`+fixtures+"/")).TryApply().OK()

	workspaceID := env.API.CreateWorkspace("texts")
	for i, text := range hardTexts {
		addVariable(env, workspaceID, acctest.Object{"key": fmt.Sprint("text", i), "value": text, "description": text})
	}
	for _, name := range []string{"Cafe\u0301", "Café", "../CON", "${x}\n# \"", "日本"} {
		env.API.Create(env.API.In("varsets"), "varsets", acctest.JSON(acctest.Object{"name": name}))
	}
}

func cliFor(env *acctest.Env) *acctest.CLI {
	cli := env.CLI()
	cli.WriteFile("credentials_override.tf", fmt.Sprintf("provider \"hcptf\" {\n  token        = %q\n  ca_cert_file = %q\n}\n",
		env.Token, filepath.ToSlash(env.CACertFile)))
	return cli
}

func importsOf(result outcome) map[string]string {
	changes := map[string]string{}
	for _, address := range result.addresses() {
		changes[address] = "import"
	}
	return changes
}

func TestAnExportOfEveryTypePlansOnlyImports(t *testing.T) {
	env := acctest.NewSandbox(t)
	fillWithEveryType(t, env)

	cli := cliFor(env)
	all := exportTo(t, env, cli.Dir, "--type", "default,agent_tokens_exclusive,configuration_version,run")
	if strings.Contains(all.stderr, "Warning") {
		t.Errorf("there were warnings:\n%s", all.stderr)
	}
	cli.Run("fmt", "-check", "-diff").OK()
	env.ExpectNoWrites(func() {
		cli.TryApply().OK().Planned(importsOf(all))
		cli.ExpectEmptyPlan()
	})

	addresses := all.addresses()
	for _, alternative := range []string{"team_members", "team_member", "team_organization_member"} {
		addresses = append(addresses, exportAnew(t, env, "--type", alternative).addresses()...)
	}
	for _, name := range exportableTypes() {
		if !slices.ContainsFunc(addresses, func(address string) bool { return strings.HasPrefix(address, typePrefix+name+".") }) {
			t.Errorf("no %s was exported", name)
		}
	}

	usual := exportAnew(t, env)
	if diff := cmp.Diff(usual.files, exportAnew(t, env).files); diff != "" {
		t.Errorf("two exports differ:\n%s", diff)
	}
	expectReadable(usual)

	// A part has to look up what the whole refers to.
	cli = cliFor(env)
	part := exportTo(t, env, cli.Dir, "--workspace", "network", "--workspace", "*-pool", "--workspace", "checked")
	part.lacks(`= "[a-z]+-[A-Za-z0-9]{16}"`, importsFile)
	env.ExpectNoWrites(func() { cli.Plan().OK().Planned(importsOf(part)) })
}

func expectReadable(usual outcome) {
	usual.t.Helper()
	usual.lacks(`= null| = \[\]|deletion_policy|hunter2|hooks\.example\.com|hcptf_run"|_wo\b`)
	usual.lacks(`"[a-z]+-[A-Za-z0-9]{16}"`, importsFile)
	usual.has("project-payments.tf",
		`resource "hcptf_variable" "network_zones" {
		  workspace_id = hcptf_workspace.network.id
		  category = "terraform"
		  key = "zones"
		  value = "[\"a\",\"b\"]"
		  hcl = true
		}`,
		`sensitive = true
		# Secret, and not managed here: value.`,
		`access = "custom" permissions = { runs = "plan" }`)
	usual.has("project-default-project.tf",
		`resource "hcptf_workspace" "module" {
		  name = "module"
		  project_id = data.hcptf_project.default_project.id
		  terraform_version = "1.15.5"
		}`,
		`team_id = hcptf_team.developers.id access = "write" }`,
		`email_user_ids = [hcptf_organization_membership.ada_acme_example.user_id]`,
		`github_app_installation_id = data.hcptf_github_app_installation.`)
	usual.has("project-main-override.tf", `resource "hcptf_project" "main_override"`)
	usual.has(organizationFile, `prevent_destroy = true`,
		`allowed_workspace_ids = [data.hcptf_workspace._1st_on_own_pool.id]`, `excluded_workspace_ids = [hcptf_workspace.run.id]`)
	usual.has(policiesFile, "policy = <<-EOT # Passes. main = rule { true } EOT", "policy_ids = [hcptf_policy.no_deletes.id]")
	usual.has(teamsFile, `team_id = data.hcptf_team.owners.id`)
	usual.has(versionsFile, `version = ">= 1.2.3"`, `organization = "sandbox"`)
	usual.says("hcptf_variable.shared_env_password: value", "hcptf_ssh_key.modules: key",
		"hcptf_notification_configuration.network_failures: url, token")
}
