package estate_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

var record = flag.Bool("record", false, "write the recording of hashicorp/tfe again; needs TFE_PROVIDER")

const (
	recordingFile = "testdata/tfe/recording.json"
	// recordedToken takes the place of the agent token's secret.
	recordedToken = "example-agent-token"
)

// recording is what hashicorp/tfe did to a sandbox, and the state that it left.
type recording struct {
	Given  map[string]string `json:"given"`
	Writes []write           `json:"writes"`
	State  json.RawMessage   `json:"state"`
}

type write struct {
	Method string          `json:"method"`
	Path   string          `json:"path"`
	Body   json.RawMessage `json:"body,omitempty"`
	// ID is that of the object in the reply.
	ID string `json:"id,omitempty"`
}

// prepare makes what the configurations take for granted, and returns everything about the
// server that ends up in state and differs between sandboxes.
func prepare(env *acctest.Env) map[string]string {
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
	addRepository(env)
	return map[string]string{
		"hostname":        env.Hostname,
		"default_project": env.API.List(env.API.In("projects"))[0].ID(),
		"oauth_token":     env.Sandbox.OAuthTokenID(),
		"github_app":      env.Sandbox.GitHubAppInstallationID(),
		"team":            env.API.CreateNamed("teams", "developers"),
		"task":            env.API.CreateRunTask("scanner"),
	}
}

func addRepository(env *acctest.Env) {
	env.Sandbox.AddRepository("acme/network", map[string]string{"main.tf": `resource "terraform_data" "this" {}`})
}

// replay sends the recorded requests to a new sandbox, and returns the state with that server's IDs.
func replay(env *acctest.Env, given map[string]string) string {
	env.T.Helper()
	recorded := readRecording(env.T)
	var renames []string
	for name, old := range recorded.Given {
		renames = append(renames, old, given[name])
	}
	for _, w := range recorded.Writes {
		rename := strings.NewReplacer(renames...).Replace
		acctest.Eventually(env.T, w.Path+" is accepted", func() bool {
			status, reply := env.API.Try(w.Method, rename(w.Path), rename(string(w.Body)))
			// A run must wait for its code, and a confirmation for its plan.
			if status >= http.StatusBadRequest && !strings.HasPrefix(w.Path, "runs") {
				env.T.Fatalf("%s %s: status %d: %s", w.Method, w.Path, status, acctest.JSON(reply))
			}
			if id := reply.Text("data.id"); id != "" && w.ID != "" {
				renames = append(renames, w.ID, id)
			}
			return status < http.StatusBadRequest
		})
	}
	return strings.NewReplacer(renames...).Replace(string(recorded.State))
}

func readRecording(t testing.TB) (recorded recording) {
	t.Helper()
	acctest.Must(t, json.Unmarshal([]byte(acctest.ReadFile(t, recordingFile)), &recorded))
	return recorded
}

// realProviderCLI returns a CLI with hashicorp/tfe itself, pointed at the sandbox, or skips the test.
func realProviderCLI(env *acctest.Env) *acctest.CLI {
	binary := os.Getenv("TFE_PROVIDER")
	if binary == "" {
		env.T.Skip("set TFE_PROVIDER to the path of a hashicorp/tfe binary")
	}
	cli := env.CLI()
	cli.WriteFile("cli.tfrc", fmt.Sprintf("provider_installation {\n  dev_overrides {\n    %q = %q\n  }\n}\n", tfeOnTerraform, filepath.Dir(binary)))
	cli.Environment = append(cli.Environment, "TF_CLI_CONFIG_FILE="+filepath.Join(cli.Dir, "cli.tfrc"), "HOME="+env.T.TempDir(), "SSL_CERT_FILE="+env.CACertFile,
		"TFE_HOSTNAME="+env.Hostname, "TFE_TOKEN="+env.Token, "TFE_ORGANIZATION="+env.Organization)
	return cli
}

func TestMoveWithTheRealProvider(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli, given := realProviderCLI(env), prepare(env)
	giveVariables(cli, given)

	env.Sandbox.ResetRequests()
	cli.Write(withTFE(tfeOnTerraform, acctest.ReadFile(t, "testdata/tfe/main.tf"))).TryApply().OK()
	// The second apply stores what tfe_workspace reads back after the settings resources have written.
	cli.TryApply("-refresh-only").OK()
	if *record {
		writeRecording(env, cli, given)
	}
	expectMove(env, cli, tfeOnTerraform)
}

func writeRecording(env *acctest.Env, cli *acctest.CLI, given map[string]string) {
	state := strings.ReplaceAll(cli.ReadFile("terraform.tfstate"), cli.Attribute("tfe_agent_token.site", "token"), recordedToken)
	recorded := recording{Given: given, State: json.RawMessage(state)}
	for _, r := range env.Sandbox.Requests() {
		if r.Method == http.MethodGet || r.Status >= http.StatusBadRequest {
			continue
		}
		var reply acctest.Object
		_ = json.Unmarshal(r.Response, &reply) // Many replies have no body.
		recorded.Writes = append(recorded.Writes, write{r.Method, strings.TrimPrefix(r.Path, "/api/v2/"), r.Body, reply.Text("data.id")})
	}
	content, err := json.MarshalIndent(recorded, "", " ")
	acctest.Must(env.T, err)
	acctest.Must(env.T, os.WriteFile(recordingFile, append(content, '\n'), 0o644))
}
