package outputs_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestAccOutputsKeepExactTypes(t *testing.T) {
	env := acctest.New(t)
	workspace := env.API.CreateWorkspace("app")
	env.UploadCode(workspace, `
		output "plain" { value = { zones = toset(["a"]), tags = tomap({ a = "b" }), empty = [], nothing = null } }
		output "secret" {
		  value     = tolist([1])
		  sensitive = true
		}`)
	env.Test(resource.TestStep{
		Config: fmt.Sprintf(`
			resource "hcptf_run" "test" { workspace_id = %q }
			data "hcptf_outputs" "test" {
			  workspace       = "@@app"
			  sensitive_names = ["secret"]
			  depends_on      = [hcptf_run.test]
			}
			output "plain" { value = data.hcptf_outputs.test.values == hcptf_run.test.outputs }
			output "typed" { value = data.hcptf_outputs.test.values.plain.zones == toset(["a"]) }
			output "secret" { value = nonsensitive(data.hcptf_outputs.test.sensitive_values == { secret = tolist([1]) }) }`, workspace),
		Check: resource.ComposeTestCheckFunc(
			resource.TestCheckResourceAttr("data.hcptf_outputs.test", "workspace_id", workspace),
			resource.TestCheckOutput("plain", "true"), resource.TestCheckOutput("typed", "true"), resource.TestCheckOutput("secret", "true"),
		),
	})
}

func TestOnlyNamedSecretsReachState(t *testing.T) {
	env := acctest.NewSandbox(t)
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{Outputs: map[string]sandbox.Output{
		"plain": {Value: `"open"`}, "named": {Value: `"wanted"`, Sensitive: true}, "other": {Value: `"hunter2"`, Sensitive: true},
	}})
	workspace, empty := env.RunnableWorkspace("app"), env.API.CreateWorkspace("empty")
	env.API.QueueRun(workspace, `{"auto-apply":true}`)
	env.API.AwaitRun(workspace, "applied")
	config := `
		data "hcptf_outputs" "test" {
		  workspace_id    = %q
		  sensitive_names = [%s]
		}
		data "hcptf_outputs" "empty" { workspace_id = %q }`
	cli := env.CLI()
	cli.Write(fmt.Sprintf(config, workspace, `"named", "plain"`, empty)).TryApply().OK()
	acctest.Equal(t, "values", cli.Attribute("data.hcptf_outputs.test", "values.value"), `{"plain":"open"}`)
	acctest.Equal(t, "sensitive_values", cli.Attribute("data.hcptf_outputs.test", "sensitive_values.value"),
		`{"named":"wanted","plain":"open"}`)
	acctest.Equal(t, "values without state", cli.Attribute("data.hcptf_outputs.empty", "values.value"), "{}")
	acctest.Equal(t, "reads of sensitive outputs", env.Count(http.MethodGet, "/state-version-outputs/"), 1)

	cli.Write(fmt.Sprintf(config, workspace, `"*"`, empty)).TryApply().OK()
	acctest.Equal(t, "every output", cli.Attribute("data.hcptf_outputs.test", "sensitive_values.value"),
		`{"named":"wanted","other":"hunter2","plain":"open"}`)

	cli.Write(fmt.Sprintf(config, workspace, `"missing"`, empty)).Plan().Fails(`Workspace "app" has no output named "missing"`)

	// A token that may not read outputs must not be told that there are none.
	restore := env.Sandbox.Inject(sandbox.Fault{Path: "-outputs$", Status: http.StatusNotFound})
	cli.Write(fmt.Sprintf(config, workspace, "", empty)).Plan().Fails(`Cannot read the outputs of workspace "app"`)
	restore()

	cli.Write(fmt.Sprintf(`
		ephemeral "hcptf_outputs" "test" { workspace = "app" }
		resource "hcptf_variable" "copy" {
		  workspace_id     = %q
		  category         = "env"
		  key              = "COPY"
		  value_wo         = "${ephemeral.hcptf_outputs.test.values.plain} ${ephemeral.hcptf_outputs.test.values.other}"
		  value_wo_version = 1
		  sensitive        = true
		}`, empty)).TryApply().OK()
	acctest.Equal(t, "the secret's being passed on", strings.Contains(strings.Join(env.Writes(), ""), "open hunter2"), true)
	acctest.Equal(t, "the secret's being in state", strings.Contains(cli.ReadFile("terraform.tfstate"), "hunter2"), false)
}
