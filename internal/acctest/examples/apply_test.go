package examples_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// addModule makes an example a module of the configuration, with an organization to itself.
func addModule(env *acctest.Env, cli *acctest.CLI, e example, arguments string) {
	label := e.label()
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
}

func (e example) label() string { return e.kind + "-" + e.name }

// fromEnvironment returns a CLI that starts a provider for each provider block, set up as a user would.
func fromEnvironment(env *acctest.Env) *acctest.CLI {
	cli := env.ProcessCLI()
	cli.Environment = append(cli.Environment, "TFE_HOSTNAME="+env.Hostname, "TFE_TOKEN="+env.Token, "TFE_CA_CERT_FILE="+env.CACertFile)
	return cli
}

func TestExamplesApplyAndLeaveAnEmptyPlan(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{Outputs: outputs})

	cli := fromEnvironment(env)
	for _, e := range allExamples(t) {
		needs, arguments := setups[e.folder()], ""
		if e.kind == acctest.KindList || e.kind == acctest.KindAction || needs.OnlyValidated != "" {
			continue
		}
		env.Organization = e.label()
		env.Sandbox.CreateOrganization(env.Organization)
		if needs.Arguments != nil {
			arguments = needs.Arguments(env)
		}
		addModule(env, cli, e, arguments)
		if needs.Prepare != nil {
			needs.Prepare(env)
		}
	}
	env.Sandbox.CreateOrganization("acme")
	// OpenTofu would look for a source that names no host in its own registry.
	cli.Apply(strings.Replace(acctest.ReadFile(t, root+"/provider/provider.tf"), `source = "`, `source = "registry.terraform.io/`, 1))
}

func TestExamplesThatCannotApplyAreValid(t *testing.T) {
	env := acctest.NewSandbox(t)
	for _, e := range allExamples(t) {
		if setups[e.folder()].OnlyValidated != "" {
			env.CLI().Write(e.read(t, e.file)).Run("validate", "-json").OK()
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
		if setups[e.folder()].FeedsLists {
			cli.WriteFile(e.kind+"-"+e.name+".tf", e.read(t, e.file))
		}
	}
	cli.Write("").TryApply().OK()
	cli.Run("query", "-no-color").OK().Says(found...)
}
