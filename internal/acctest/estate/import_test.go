package estate_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// existing fills the server with the objects that hashicorp/tfe made, and returns their attributes by address.
func existing(env *acctest.Env) acctest.State {
	cli := env.CLI()
	cli.WriteFile("terraform.tfstate", replay(env, prepare(env)))
	return cli.State()
}

func idsOf(objects acctest.State, typeName string) (ids []string) {
	for address, object := range objects {
		if strings.HasPrefix(address, typeName+".") {
			ids = append(ids, object.ID())
		}
	}
	return ids
}

// expectGenerated finds the generated block that holds the line marker, and expects the other lines in it.
func expectGenerated(t *testing.T, generated, marker string, lines ...string) {
	t.Helper()
	for block := range strings.SplitSeq(regexp.MustCompile(` +`).ReplaceAllString(generated, " "), "\nresource ") {
		if strings.Contains(block, "\n "+marker+"\n") {
			for _, line := range lines {
				if !strings.Contains(block, "\n "+line) {
					t.Errorf("want the line %s in:\n%s", line, block)
				}
			}
			return
		}
	}
	t.Errorf("no generated block has the line %s:\n%s", marker, generated)
}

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
	env.Sandbox.SetQuirks(sandbox.Quirks{NoSettingOverwrites: true, RefuseTagInclude: true, MirrorFlatTags: true, IncludeVars: sandbox.IncludeRefused})
	expectGenerated(t, env.ExpectImport("hcptf_workspace", idsOf(objects, "tfe_workspace")...), `name = "agent"`, `execution_mode = "agent"`)
}

func TestImportsPoolsTokensTriggersAndIntegrations(t *testing.T) {
	env := acctest.NewSandbox(t)
	objects := existing(env)
	id := func(address string) string { return objects[address].ID() }
	token, pool := id("tfe_agent_token.site"), id("tfe_agent_pool.shared")
	for typeName, others := range map[string][]string{
		"tfe_agent_pool":                 {"sandbox/scoped", fmt.Sprintf("{ id = %q }", pool)},
		"tfe_agent_token":                {pool + "/" + token, fmt.Sprintf("{ id = %q, agent_pool_id = %q }", token, pool)},
		"tfe_run_trigger":                {fmt.Sprintf("{ id = %q }", id("tfe_run_trigger.plain"))},
		"tfe_notification_configuration": nil,
	} {
		env.ExpectImport(counterpart(typeName), append(idsOf(objects, typeName), others...)...)
	}
	env.ExpectImport("hcptf_workspace_run_task", "sandbox/plain/scanner", "sandbox/full/scanner")
	env.ExpectImport("hcptf_variable", "sandbox/"+id("tfe_variable_set.shared")+"/"+id("tfe_variable.in_set"))
}

func TestAccImportsUploadedCode(t *testing.T) {
	env := acctest.New(t)
	workspace := env.NewPool("build").AddWorkspace("app")
	env.ExpectImport("hcptf_configuration_version", workspace+"/"+env.API.List("workspaces/" + workspace + "/configuration-versions")[0].ID())
}

func TestAccImportingAVariableKeepsItsValue(t *testing.T) {
	env := acctest.New(t)
	workspace, set := env.API.CreateWorkspace("app"), env.API.CreateNamed("varsets", "shared")
	variables, setVariables := "workspaces/"+workspace+"/vars", "varsets/"+set+"/relationships/vars"
	plain := env.API.Create(variables, "vars", `{"key":"region","category":"terraform","value":"eu-west-1"}`).ID()
	secret := env.API.Create(variables, "vars", `{"key":"PASSWORD","category":"env","value":"example","sensitive":true}`).ID()
	env.API.Create(variables, "vars", `{"key":"region","category":"env","value":"${not} \"hcl\"","description":"${50%{"}`)
	inSet := env.API.Create(setVariables, "vars", `{"key":"tier","category":"terraform","value":"1","hcl":true}`).ID()
	stored := func() string { return acctest.JSON(append(env.API.List(variables), env.API.List(setVariables)...)) }
	before := stored()

	byName := env.Organization + "/" + env.Name("app")
	generated := env.ExpectImport("hcptf_variable",
		byName+"/"+plain, byName+"/"+secret, byName+"/env/PASSWORD", workspace+"/"+secret, workspace+"/terraform/region", workspace+"/env/region",
		env.Organization+"/"+set+"/"+inSet, set+"/"+inSet, set+"/terraform/tier",
		fmt.Sprintf("{ id = %q, workspace_id = %q }", secret, workspace), fmt.Sprintf("{ id = %q, variable_set_id = %q }", inSet, set))
	expectGenerated(t, generated, `key = "PASSWORD"`, `sensitive = true`, `category = "env"`)
	expectGenerated(t, generated, `key = "tier"`, `hcl = true`, fmt.Sprintf("variable_set_id = %q", set))
	acctest.Equal(t, "what the server stores", stored(), before)

	// Nor does a change to anything else erase the value.
	env.CLI().Apply(fmt.Sprintf(`
		import {
			to = hcptf_variable.region
			id = "%s/%s"
		}
		resource "hcptf_variable" "region" {
			workspace_id = %[1]q
			category     = "terraform"
			key          = "region"
			description  = "Where to run"
		}`, workspace, plain))
	for _, variable := range env.API.List(variables) {
		if variable.ID() == plain {
			acctest.Equal(t, "the variable", variable.Text("attributes.description")+": "+variable.Text("attributes.value"), "Where to run: eu-west-1")
		}
	}
}

func TestAccImportedTokenIsReplacedOnlyByItsSecondRevision(t *testing.T) {
	env := acctest.New(t)
	pool := env.NewPool("build")
	token := pool.AddToken("site")
	config := fmt.Sprintf(`
		variable "revision" { default = "1" }
		import {
			to = hcptf_agent_token.site
			id = %q
		}
		resource "hcptf_agent_token" "site" {
			agent_pool_id = %q
			description   = "site"
			revision      = var.revision
		}`, token, pool.ID)
	cli := env.CLI()
	cli.Apply(config)
	pool.ExpectTokens(token)
	acctest.Equal(t, "the secret", cli.Attribute("hcptf_agent_token.site", "token"), "")
	cli.Plan("-var=revision=2").OK().Planned(map[string]string{"hcptf_agent_token.site": "replace"})
}

func TestImportSaysWhatIsWrongWithAnID(t *testing.T) {
	env := acctest.NewSandbox(t)
	workspace, pool := env.API.CreateWorkspace("app"), env.NewPool("build")
	const workspaceForms, variableForms = "ws-ID ORGANIZATION/NAME https://HOST/app/", "ORGANIZATION/WORKSPACE/VARIABLE .* env/KEY"
	cases := []struct{ typeName, id, want string }{
		{"workspace", "app", "not of a form.*" + workspaceForms},
		{"workspace", "sandbox/..", "not of a form.*" + workspaceForms},
		{"workspace", "sandbox/app/extra", "not of a form.*" + workspaceForms},
		{"workspace", "sandbox/ap", workspaceForms},
		{"workspace", "https://other.example.com/app/sandbox/workspaces/app", "is on other.example.com, but the provider is configured for 127"},
		{"variable", "var-0123456789abcdef", "not of a form.*" + variableForms},
		{"variable", "sandbox/../env/KEY", "not of a form.*" + variableForms},
		{"variable", "sandbox/app/policy/KEY", "not of a form.*" + variableForms},
		{"variable", workspace + "/env/MISSING", variableForms},
		{"project", "payments", "not of a form.*prj-ID ORGANIZATION/NAME"},
		{"agent_pool", "sandbox/buil", "apool-ID ORGANIZATION/NAME"},
		{"agent_token", pool.ID, "not of a form.*apool-ID/at-ID"},
		{"agent_token", pool.ID + "/at-0123456789abcdef", "apool-ID/at-ID"},
		{"run_trigger", workspace, "not of a form.*rt-ID"},
	}
	var config strings.Builder
	for i, c := range cases {
		fmt.Fprintf(&config, "import {\n  provider = hcptf\n  to = hcptf_%s.bad%d\n  id = %q\n}\n", c.typeName, i, c.id)
	}
	errors := strings.Split(strings.Join(strings.Fields(env.CLI().Write(config.String()).Plan("-generate-config-out=generated.tf").Fails().Output), " "), "Error: ")
	for _, c := range cases {
		if !slices.ContainsFunc(errors, regexp.MustCompile(regexp.QuoteMeta(`"`+c.id+`"`)+".*"+c.want).MatchString) {
			t.Errorf("no error about %s matches %q:\n%s", c.id, c.want, strings.Join(errors, "\n"))
		}
	}
}

func TestEveryResourceWithAServerObjectCanBeImported(t *testing.T) {
	t.Parallel()
	withoutObject := map[string]string{
		"hcptf_teardown": "it stands for a run that has yet to happen",
		"hcptf_module":   "its source and inputs are only in the configuration",
	}
	server, identities := acctest.Protocol(), acctest.IdentitySchemas(t)
	for typeName := range acctest.Schemas(t).ResourceSchemas {
		if withoutObject[typeName] != "" {
			continue
		}
		// A resource that can be imported refuses this before it needs a server.
		resp, err := server.ImportResourceState(t.Context(), &tfprotov6.ImportResourceStateRequest{TypeName: typeName, ID: "?"})
		acctest.Must(t, err)
		if said := acctest.JSON(resp.Diagnostics); !strings.Contains(said, "not of a form that this resource accepts") {
			t.Errorf("%s should list its forms of import ID, but says %s", typeName, said)
		}
		if identities[typeName] == nil {
			t.Errorf("%s cannot be imported by identity", typeName)
		}
	}
}
