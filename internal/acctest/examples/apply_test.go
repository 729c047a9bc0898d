package examples_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// onlyValidated are the examples that the sandbox cannot serve, and why.
var onlyValidated = map[string]string{
	"data-sources/hcptf_git_revision": "it asks a remote Git server",
	"data-sources/hcptf_source":       "it reads a folder of the user's",
}

// expected makes the objects that an example looks up, in the organization of env.
var expected = map[string]func(env *acctest.Env){
	"data-sources/hcptf_agent_pool":          func(env *acctest.Env) { env.NewPool("shared") },
	"data-sources/hcptf_organization_member": func(env *acctest.Env) { env.API.InviteMember("on-call@acme.example") },
	"data-sources/hcptf_outputs":             applyDatabase,
	"data-sources/hcptf_run_task":            func(env *acctest.Env) { env.API.CreateRunTask("scanner") },
	"data-sources/hcptf_ssh_key":             func(env *acctest.Env) { env.API.CreateSSHKey("private-modules") },
	"data-sources/hcptf_variable_set":        func(env *acctest.Env) { env.API.CreateNamed("varsets", "Cloud credentials") },
	"data-sources/hcptf_workspace":           func(env *acctest.Env) { env.API.CreateWorkspace("shared-network") },
	"data-sources/hcptf_workspace_health":    func(env *acctest.Env) { env.API.CreateWorkspace("shared-network") },
	"data-sources/hcptf_workspaces":          addProductionWorkspace,
	"ephemeral-resources/hcptf_outputs":      applyDatabase,
	"resources/hcptf_workspace_run_task":     func(env *acctest.Env) { env.API.CreateRunTask("scanner") },
}

// outputs are what every scripted run leaves: all those that the examples read.
var outputs = map[string]sandbox.Output{
	"host":                {Value: `"db.example.com"`},
	"password":            {Value: `"example"`, Sensitive: true},
	"subnet":              {Value: `"10.0.1.0/24"`},
	"network_cidr_blocks": {Value: `{"private":"10.0.16.0/20"}`},
}

func applyDatabase(env *acctest.Env) {
	pool := env.NewPool("database")
	pool.QueueRun(pool.AddWorkspace("database"), `{"auto-apply":true}`, "applied")
}

func addProductionWorkspace(env *acctest.Env) {
	env.API.AddTag("workspaces/"+env.API.CreateWorkspace("app-web"), "env", "prod")
}

// addModule makes an example a module of the configuration, with an organization to itself.
func addModule(env *acctest.Env, cli *acctest.CLI, e example, arguments string) (label string) {
	label = e.kind + "-" + e.name
	cli.WriteFile(label+"/main.tf", e.read(env.T, e.file)+acctest.RequiredProviders)
	cli.WriteFile(label+".tf", fmt.Sprintf(`
		provider "hcptf" {
			alias        = %[1]q
			organization = %[1]q
		}
		module %[1]q {
			source    = "./%[1]s"
			providers = { hcptf = hcptf.%[1]s }
			%[2]s
		}`, label, arguments))
	return label
}

// fromEnvironment returns a CLI that starts a provider for each provider block, set up as a user would.
func fromEnvironment(env *acctest.Env) *acctest.CLI {
	cli := env.ProcessCLI()
	cli.Environment = append(cli.Environment, "TFE_HOSTNAME="+env.Hostname, "TFE_TOKEN="+env.Token, "TFE_CA_CERT_FILE="+env.CACertFile)
	return cli
}

func TestExamplesApplyAndLeaveAnEmptyPlan(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{Outputs: outputs})
	env.Sandbox.AddRepository("acme/infrastructure", map[string]string{"main.tf": ""})
	arguments := map[string]string{"resources/hcptf_workspace": fmt.Sprintf("oauth_token_id = %q", env.Sandbox.OAuthTokenID())}

	cli := fromEnvironment(env)
	for _, e := range allExamples(t) {
		if e.kind == acctest.KindList || e.kind == acctest.KindAction || onlyValidated[e.folder()] != "" {
			continue
		}
		env.Organization = addModule(env, cli, e, arguments[e.folder()])
		env.Sandbox.CreateOrganization(env.Organization)
		if prepare := expected[e.folder()]; prepare != nil {
			prepare(env)
		}
	}
	env.Sandbox.CreateOrganization("acme")
	// OpenTofu would look for a source that names no host in its own registry.
	cli.Apply(strings.Replace(acctest.ReadFile(t, root+"/provider/provider.tf"), `source = "`, `source = "registry.terraform.io/`, 1))
}

func TestExamplesThatCannotApplyAreValid(t *testing.T) {
	env := acctest.NewSandbox(t)
	for folder := range onlyValidated {
		for _, e := range allExamples(t) {
			if e.folder() == folder {
				env.CLI().Write(e.read(t, e.file)).Run("validate", "-json").OK()
			}
		}
	}
}

func TestActionExamplesCanBeInvoked(t *testing.T) {
	acctest.RequireTerraform(t, "1.14")
	env := acctest.NewSandbox(t)
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
	for _, e := range allExamples(t) {
		if e.kind != acctest.KindAction {
			continue
		}
		cli, config := env.CLI(), e.read(t, e.file)
		cli.Apply(config)
		_, command, _ := strings.Cut(config, "terraform apply ")
		invoke, _, _ := strings.Cut(command, "\n")
		env.Sandbox.ResetRequests()
		cli.TryApply(invoke).OK()
		acctest.Equal(t, "the number of runs", env.Count(http.MethodPost, "/runs$"), 1)
	}
}

func TestListExamplesFindSomething(t *testing.T) {
	acctest.RequireTerraform(t, "1.14")
	env := acctest.NewSandbox(t)
	addProductionWorkspace(env)
	cli := env.CLI()
	var found []string
	for _, e := range allExamples(t) {
		if e.kind == acctest.KindList {
			cli.WriteFile(e.name+".tfquery.hcl", e.read(t, e.file))
			found = append(found, `list\.`+e.name+`\.\w+ +\S*id=`)
		}
	}
	// These make an object of every type that can be listed.
	for _, file := range []string{"resources/hcptf_run_trigger/resource.tf", "resources/hcptf_agent_pool/resource.tf", "data-sources/hcptf_workspaces/data-source.tf"} {
		cli.WriteFile(filepath.Base(filepath.Dir(file))+".tf", acctest.ReadFile(t, root+"/"+file))
	}
	cli.Write("").TryApply().OK()
	cli.Run("query", "-no-color").OK().Says(found...)
}
