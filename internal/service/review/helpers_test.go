package review_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const preview = "data.hcptf_plan.app"

// code replaces the database when engine changes, and updates the cache when var.size does.
func code(engine string) string {
	return fmt.Sprintf(`
variable "size" { default = "small" }
resource "terraform_data" "database" { triggers_replace = %q }
resource "terraform_data" "cache" { input = var.size }
`, engine)
}

// stack is the pattern of the guide, on a workspace whose runs the real CLI executes.
type stack struct {
	*acctest.Env
	cli *acctest.CLI

	size, description      string
	onPlan, onRun, further string
}

func newStack(t *testing.T, configure ...func(*sandbox.Options)) *stack {
	env := acctest.NewSandbox(t, configure...)
	s := &stack{Env: env, cli: env.CLI(), size: "small"}
	s.cli.WriteFile("code/main.tf", code("postgres-15"))
	return s
}

func (s *stack) config() string {
	return fmt.Sprintf(`
locals {
  name = "app"
  size = %q
}
data "hcptf_plan" "app" {
  workspace  = local.name
  source_dir = abspath("code")
  variables  = { size = local.size }
  %s
}
resource "hcptf_workspace" "app" {
  name        = local.name
  description = %q
}
resource "hcptf_variable" "size" {
  workspace_id = hcptf_workspace.app.id
  category     = "terraform"
  key          = "size"
  value        = local.size
}
resource "hcptf_configuration_version" "app" {
  workspace_id = hcptf_workspace.app.id
  source_dir   = abspath("code")
}
resource "hcptf_run" "app" {
  workspace_id             = hcptf_workspace.app.id
  configuration_version_id = hcptf_configuration_version.app.id
  triggers                 = { size = hcptf_variable.size.value }
  approved_plan            = data.hcptf_plan.app.approval
  %s
}
%s`, s.size, s.onPlan, s.description, s.onRun, s.further)
}

func (s *stack) apply() acctest.Result { return s.cli.Apply(s.config()) }

func (s *stack) id() string { return s.cli.ID("hcptf_workspace.app") }

// review saves a plan, and returns it with the preview that it holds.
func (s *stack) review() (acctest.Result, acctest.Object) {
	s.T.Helper()
	return saved(s.T, s.cli.Write(s.config()))
}

func (s *stack) applySaved() acctest.Result { return s.cli.Run("apply", "-json", "saved") }

func saved(t testing.TB, cli *acctest.CLI) (acctest.Result, acctest.Object) {
	t.Helper()
	result := cli.Plan("-out=saved").OK()
	var shown struct {
		PriorState struct {
			Values struct {
				RootModule struct{ Resources []acctest.Object } `json:"root_module"`
			}
		} `json:"prior_state"`
	}
	acctest.Must(t, json.Unmarshal([]byte(cli.Run("show", "-json", "saved").OK().Raw), &shown))
	for _, resource := range shown.PriorState.Values.RootModule.Resources {
		if resource.Text("address") == preview {
			return result, resource["values"].(map[string]any)
		}
	}
	t.Fatalf("the saved plan holds no preview:\n%s", result.Output)
	return result, nil
}

func expect(t testing.TB, got acctest.Object, jsonByAttribute map[string]string) {
	t.Helper()
	for name, want := range jsonByAttribute {
		acctest.Equal(t, name, acctest.JSON(got[name]), want)
	}
}

func planIn(workspace, arguments string) string {
	return fmt.Sprintf("data \"hcptf_plan\" \"app\" {\n  workspace = %q\n  %s\n}\n", workspace, arguments)
}

func setVariable(env *acctest.Env, workspaceID, attributes string) string {
	path := "workspaces/" + workspaceID + "/vars"
	return path + "/" + env.API.Create(path, "vars", attributes).ID()
}

const finished = "planned_and_finished"
