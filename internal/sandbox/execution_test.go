package sandbox_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func cliPath(t *testing.T) string {
	for _, name := range []string{os.Getenv("TF_ACC_TERRAFORM_PATH"), "terraform", "tofu"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("needs terraform or tofu")
	return ""
}

func (f *fixture) variable(w *tfe.Workspace, category tfe.CategoryType, key, value string, hcl bool) *tfe.Variable {
	return must(f.api.Variables.Create(f.t.Context(), w.ID, tfe.VariableCreateOptions{
		Key: &key, Value: &value, Category: &category, HCL: &hcl,
	}))
}

func TestRealRunsKeepStateAndUseVariables(t *testing.T) {
	t.Parallel()
	cliPath(t)
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := must(f.api.Workspaces.Create(ctx, org, tfe.WorkspaceCreateOptions{Name: new("app"), WorkingDirectory: new("/infra")}))
	const text = "${not} \"a\"\n%{template}"
	f.variable(w, tfe.CategoryTerraform, "text", text, false)
	f.variable(w, tfe.CategoryTerraform, "names", `["a", "b"]`, true)
	f.variable(w, tfe.CategoryTerraform, "size", "1", false)
	f.variable(w, tfe.CategoryTerraform, "passing", "x", false)
	f.variable(w, tfe.CategoryEnv, "TF_VAR_secret", "hidden", false)
	f.upload(w, archive(map[string]string{"infra/main.tf": `
		variable "text" {}
		variable "size" {}
		variable "secret" {}
		variable "passing" { ephemeral = true }
		variable "names" { type = set(string) }
		resource "terraform_data" "each" { for_each = var.names }
		output "text" { value = var.text }
		output "size" { value = var.size }
		output "names" { value = var.names }
		output "secret" {
		  value     = var.secret
		  sensitive = true
		}`}))

	r := f.reach(f.run(w, tfe.RunCreateOptions{AutoApply: new(true), Variables: []*tfe.RunVariable{{Key: "size", Value: "3"}}}),
		tfe.RunApplied)
	equal(t, "additions", r.Plan.ResourceAdditions, 2)
	equal(t, "plan JSON", strings.Contains(string(must(f.api.Plans.ReadJSONOutput(ctx, r.Plan.ID))), `"resource_changes"`), true)
	outputs := f.outputs(w)
	equal[any](t, "text", outputs["text"].Value, text)
	equal[any](t, "run variable", outputs["size"].Value, 3.0)
	equal(t, "type", fmt.Sprint(outputs["names"].DetailedType), "[set string]")
	equal[any](t, "listed secret", outputs["secret"].Value, nil)
	equal[any](t, "secret", must(f.api.StateVersionOutputs.Read(ctx, outputs["secret"].ID)).Value, "hidden")

	r = f.reach(f.run(w, tfe.RunCreateOptions{PlanOnly: new(true)}), tfe.RunPlannedAndFinished)
	equal(t, "only an output changes", r.HasChanges && r.Plan.ResourceAdditions == 0, true)
	r = f.reach(f.run(w,
		tfe.RunCreateOptions{AutoApply: new(true), IsDestroy: new(true), TargetAddrs: []string{`terraform_data.each["a"]`}}), tfe.RunApplied)
	equal(t, "destructions", r.Plan.ResourceDestructions, 1)
}

func TestRealRunInstallsGitModuleAndReportsFailure(t *testing.T) {
	t.Parallel()
	cliPath(t)
	repository := t.TempDir()
	check(os.WriteFile(filepath.Join(repository, "main.tf"), []byte(`
		resource "terraform_data" "kept" {}
		resource "terraform_data" "failing" {
		  depends_on = [terraform_data.kept]
		  provisioner "local-exec" { command = "env; cat $TF_CLI_CONFIG_FILE; exit 3" }
		}`), 0o600))
	for _, args := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm module"} {
		must(exec.Command("git", append([]string{"-C", repository}, strings.Fields(args)...)...).Output())
	}
	f := start(t, sandbox.Options{})
	w := f.workspace("app")
	f.upload(w, archive(map[string]string{"main.tf": `
		terraform {
		  cloud { hostname = "` + f.Hostname() + `" }
		}
		module "this" { source = "git::file://` + repository + `" }`}))
	log := f.log(f.reach(f.run(w, autoApply), tfe.RunErrored).Apply.LogReadURL)
	equal(t, "the log shows the environment and the error", strings.Contains(log, "TFC_WORKSPACE_NAME=app") &&
		strings.Contains(log, "exit status 3"), true)
	equal(t, "the log has the sandbox's token", strings.Contains(log, f.Token()), false)
	f.outputs(w)
	equal(t, "resources kept from the failed apply", must(f.api.Workspaces.ReadByID(t.Context(), w.ID)).ResourceCount, 2)
}

func TestCancelInterruptsTheCLI(t *testing.T) {
	t.Parallel()
	cliPath(t)
	f := start(t, sandbox.Options{})
	w := f.workspace("app")
	f.upload(w, archive(map[string]string{"main.tf": `
		resource "terraform_data" "slow" {
		  provisioner "local-exec" { command = "exec sleep 600" }
		}`}))
	r := f.reach(f.run(w, autoApply), tfe.RunApplying)
	f.eventually("the provisioner", func() bool { return strings.Contains(f.log(r.Apply.LogReadURL), "Executing") })
	check(f.api.Runs.Cancel(t.Context(), r.ID, tfe.RunCancelOptions{}))
	equal(t, "apply", f.reach(r, tfe.RunCanceled).Apply.Status, tfe.ApplyCanceled)
}

func TestCloudBlock(t *testing.T) {
	t.Parallel()
	cli := cliPath(t)
	for _, mode := range []string{"local", "remote"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			f, dir := start(t, sandbox.Options{}), t.TempDir()
			f.expect("PATCH", "organizations/sandbox", document("organizations", `"default-execution-mode":"`+mode+`"`), 200, mode)
			check(os.WriteFile(filepath.Join(dir, "main.tf"), []byte(`
				terraform {
				  cloud {
				    hostname     = "`+f.Hostname()+`"
				    organization = "sandbox"
				    workspaces {
				      name    = "app"
				      project = "platform"
				    }
				  }
				}
				resource "terraform_data" "this" { input = "hello" }
				output "secret" {
				  value     = terraform_data.this.output
				  sensitive = true
				}`), 0o600))
			for _, step := range [][2]string{
				{"init -no-color -input=false", "successfully initialized"},
				{"plan -no-color -input=false", "terraform_data.this will be created"},
				{"apply -no-color -input=false -auto-approve", "1 added"},
				{"output -raw secret", "hello"},
			} {
				cmd := exec.CommandContext(t.Context(), cli, strings.Fields(step[0])...)
				cmd.Dir, cmd.Env = dir, append(f.Env(), "CHECKPOINT_DISABLE=1", "HOME="+t.TempDir())
				if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), step[1]) {
					t.Fatalf("%s: %v\n%s", step[0], err, out)
				}
			}
			w := must(f.api.Workspaces.Read(t.Context(), org, "app"))
			equal(t, "has a run", w.CurrentRun != nil, mode == "remote")
			equal(t, "outputs", len(f.outputs(w)), 1)
		})
	}
}
