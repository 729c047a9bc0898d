package estate_test

import (
	"fmt"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

var _ = register(domain{
	Given: func(env *acctest.Env) map[string]string {
		env.Sandbox.AddRepository("acme/network", map[string]string{"main.tf": `resource "terraform_data" "this" {}`})
		return map[string]string{"oauth_token": env.Sandbox.OAuthTokenID(), "github_app": env.Sandbox.GitHubAppInstallationID()}
	},
	// It takes on a client-side setting.
	Actions: map[string]string{"hcptf_workspace.agent": "update"},
	Listed:  15,
})

func TestImportsEveryFormOfWorkspace(t *testing.T) {
	env := acctest.NewSandbox(t)
	objects := existing(env)
	page := "https://" + env.Hostname + "/app/sandbox/workspaces/"
	generated := env.ExpectImport("hcptf_workspace", append(idsOf(objects, "tfe_workspace"),
		"sandbox/plain", "SANDBOX/Tagged", page+"regex", page+"agent/settings/general?tab=1",
		fmt.Sprintf("{ id = %q }", objects["tfe_workspace.idle"].ID()))...)

	for name, lines := range map[string][]string{
		"full":                  {`terraform_version = "~> 1.9.0"`, `auto_apply = true`, `trigger_prefixes = ["modules", "shared"]`},
		"vcs-apply":             {`branch = "release"`, `ingress_submodules = true`, `trigger_patterns = ["modules/**"]`},
		"regex":                 {`tags_regex = "^v\\d+$"`, `file_triggers_enabled = false`},
		"agent":                 {`execution_mode = "agent"`, fmt.Sprintf("agent_pool_id = %q", objects["tfe_agent_pool.scoped"].ID())},
		"inherits-agents":       {`execution_mode = null`, `agent_pool_id = null`},
		"inherits-auto-destroy": {`auto_destroy_activity_duration = null`, `auto_destroy_at = null`},
		"dated":                 {`auto_destroy_at = "2099-01-31T18:00:00Z"`},
		"idle":                  {`auto_destroy_activity_duration = "2h"`, `auto_destroy_at = null`},
		"tagged":                {`tag_names = ["app", "eu:west"]`, "tags = {\n env = \"prod\"\n }"},
	} {
		expectGenerated(t, generated, fmt.Sprintf("name = %q", name), lines...)
	}
}

func TestImportsWorkspacesFromAnOlderServer(t *testing.T) {
	env := acctest.NewSandbox(t)
	objects := existing(env)
	env.Sandbox.SetQuirks(sandbox.Quirks{
		NoSettingOverwrites: true, RefuseTagInclude: true, MirrorFlatTags: true, IncludeVars: sandbox.IncludeRefused,
	})
	expectGenerated(t, env.ExpectImport("hcptf_workspace", idsOf(objects, "tfe_workspace")...), `name = "agent"`, `execution_mode = "agent"`)
}

func TestImportSaysWhatIsWrongWithTheIDOfAWorkspace(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.API.CreateWorkspace("app")
	const workspaceForms = "ws-ID ORGANIZATION/NAME https://HOST/app/"
	expectBadImports(env, "hcptf_workspace", []badImport{
		{"app", "not of a form.*" + workspaceForms},
		{"sandbox/..", "not of a form.*" + workspaceForms},
		{"sandbox/app/extra", "not of a form.*" + workspaceForms},
		{"sandbox/ap", workspaceForms},
		{"https://other.example.com/app/sandbox/workspaces/app", "is on other.example.com, but the provider is configured for 127"},
	})
}

func TestQueryFiltersWorkspaces(t *testing.T) {
	acctest.RequireTerraform(t, "1.14")
	env := acctest.NewSandbox(t)
	objects := existing(env)
	expectQueries(env, "hcptf_workspace", []queryCase{
		{idArgument(objects, "project_id", "tfe_project.full"), "inherits-auto-destroy tagged"},
		{`name = "VCS-*"`, "vcs-apply vcs-both vcs-destroy"},
		{`name = "*destroy"`, "inherits-auto-destroy vcs-destroy"},
		{`name = "*gent*"`, "agent inherits-agents"},
		{`name = "agent"`, "agent"},
		{`tags = { env = "prod" }`, "additive tagged"},
		{`tags = { env = "pro" }`, ""},
		{`tags = { env = "", team = "payments" }`, "tagged"},
		{`tag_names = ["app", "eu:west"]`, "tagged"},
		{"name = \"a*\"\ntag_names = [\"app\"]", "additive"},
	})
}
