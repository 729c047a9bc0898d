package estate_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

var record = flag.String("record", "", "write the recordings of the domains that match this pattern, such as '*'; needs TFE_PROVIDER")

// realProviderCLI returns a CLI with hashicorp/tfe itself, pointed at the sandbox, or skips the test.
func realProviderCLI(env *acctest.Env) *acctest.CLI {
	binary := os.Getenv("TFE_PROVIDER")
	if binary == "" {
		env.T.Skip("set TFE_PROVIDER to the path of a hashicorp/tfe binary")
	}
	cli := env.CLI()
	cli.WriteFile("cli.tfrc", fmt.Sprintf("provider_installation {\n  dev_overrides {\n    %q = %q\n  }\n}\n", tfeOnTerraform,
		filepath.Dir(binary)))
	cli.Environment = append(cli.Environment, "TF_CLI_CONFIG_FILE="+filepath.Join(cli.Dir, "cli.tfrc"), "HOME="+env.T.TempDir(),
		"SSL_CERT_FILE="+env.CACertFile,
		"TFE_HOSTNAME="+env.Hostname, "TFE_TOKEN="+env.Token, "TFE_ORGANIZATION="+env.Organization)
	return cli
}

func TestMoveWithTheRealProvider(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli, given := realProviderCLI(env), prepare(env)
	giveVariables(cli, given)

	// An apply for each domain tells their writes apart.
	config, writes := "", map[string][]write{}
	for _, f := range folders(t) {
		env.Sandbox.ResetRequests()
		config += f.tfeConfig
		cli.Write(withTFE(t, tfeOnTerraform, config)).TryApply("-refresh=false").OK()
		writes[f.name] = acceptedWrites(env)
	}
	// This stores what tfe_workspace reads back after the settings resources have written.
	cli.TryApply("-refresh-only").OK()

	state := stateWithoutSecrets(t, cli)
	for _, f := range folders(t) {
		wanted, err := filepath.Match(*record, f.name)
		acctest.Must(t, err)
		if wanted {
			content, err := json.MarshalIndent(f.recording(t, given, writes[f.name], state), "", " ")
			acctest.Must(t, err)
			acctest.Must(t, os.WriteFile(f.recordingFile(), append(content, '\n'), 0o644))
		}
	}
	expectMove(env, cli, tfeOnTerraform)
}

func acceptedWrites(env *acctest.Env) (writes []write) {
	for _, r := range env.Sandbox.Requests() {
		if r.Method == http.MethodGet || r.Status >= http.StatusBadRequest {
			continue
		}
		var reply acctest.Object
		_ = json.Unmarshal(r.Response, &reply) // Many replies have no body.
		w := write{Method: r.Method, Path: strings.TrimPrefix(r.Path, "/api/v2/"), Body: r.Body, ID: reply.Text("data.id")}
		if !json.Valid(r.Body) {
			w.Body, w.Text = nil, string(r.Body)
		}
		writes = append(writes, w)
	}
	return writes
}

func stateWithoutSecrets(t testing.TB, cli *acctest.CLI) (state stateFile) {
	text := cli.ReadFile("terraform.tfstate")
	for _, d := range domains {
		for _, s := range d.Secrets {
			text = strings.ReplaceAll(text, cli.Attribute(s.address, s.attribute), s.placeholder)
		}
	}
	acctest.Must(t, json.Unmarshal([]byte(text), &state))
	return state
}

// recording takes the folder's part out of the state of the whole estate.
func (f folder) recording(t testing.TB, given map[string]string, writes []write, whole stateFile) recording {
	own, others := whole, stateFile{}
	own.Resources = nil
	for i, r := range resourcesOf(t, acctest.JSON(whole)) {
		if slices.Contains(f.declares, r.Type+"."+r.Name) {
			own.Resources = append(own.Resources, whole.Resources[i])
		} else {
			others.Resources = append(others.Resources, whole.Resources[i])
		}
	}
	mentioned, text := others.ids(t), acctest.JSON(recording{Writes: writes, State: own})
	maps.Copy(mentioned, given)
	maps.DeleteFunc(mentioned, func(_, value string) bool { return !strings.Contains(text, value) })
	return recording{Given: mentioned, Writes: writes, State: own}
}

// This checks the splitting that -record does where there is no binary of hashicorp/tfe.
func TestRecordingAReplayedEstateGivesTheSameParts(t *testing.T) {
	env := acctest.NewSandbox(t)
	given := prepare(env)
	var whole stateFile
	acctest.Must(t, json.Unmarshal([]byte(replay(env, given)), &whole))
	addresses := func(r recording) string { return fmt.Sprint(slices.Sorted(maps.Keys(r.State.ids(t)))) }
	stored := readRecordings(t)
	for i, f := range folders(t) {
		again := f.recording(t, given, nil, whole)
		acctest.Equal(t, "the resources of "+f.name, addresses(again), addresses(stored[i]))
		for name := range again.Given {
			if stored[i].Given[name] == "" {
				t.Errorf("the state of %s holds %s, which its recording does not know to rename", f.name, name)
			}
		}
	}
}
