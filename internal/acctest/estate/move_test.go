package estate_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
)

const (
	tfeOnTerraform = "registry.terraform.io/hashicorp/tfe"
	tfeOnOpenTofu  = "registry.opentofu.org/hashicorp/tfe"
)

func withTFE(t testing.TB, source, body string) string {
	providers := strings.Replace(acctest.RequiredProviders, "hcptf =", fmt.Sprintf("tfe = { source = %q }\n    hcptf =", source), 1)
	return providers + acctest.ReadFile(t, "testdata/variables.tf") + body
}

func giveVariables(cli *acctest.CLI, given map[string]string) {
	cli.WriteFile("terraform.tfvars.json", acctest.JSON(acctest.Object{"given": given}))
}

// recordedEstate returns a directory as hashicorp/tfe left it, and the server to match.
func recordedEstate(env *acctest.Env, source string) *acctest.CLI {
	given := prepare(env)
	state := strings.ReplaceAll(replay(env, given), tfeOnTerraform, source)
	cli := env.CLI()
	cli.WriteFile("terraform.tfstate", state)
	giveVariables(cli, given)

	tfe := standIn{versions: map[string]int64{}}
	for _, r := range resourcesOf(env.T, state) {
		tfe.versions[r.Type] = r.Instances[0].SchemaVersion
	}
	cli.Attach(source, func() tfprotov6.ProviderServer { return tfe })
	return cli
}

func movedConfiguration(t testing.TB, cli *acctest.CLI, source string) string {
	config := withTFE(t, source, acctest.ReadFiles(t, "testdata/*/moved.tf"))
	for _, r := range resourcesOf(t, cli.ReadFile("terraform.tfstate")) {
		if !isAbsorbed(r.Type) {
			config += fmt.Sprintf("moved {\n  from = %s.%s\n  to = %s.%[2]s\n}\n", r.Type, r.Name, counterpart(r.Type))
		}
	}
	return config
}

// onEachRevised returns an action for each resource that uses var.revision.
func onEachRevised(action string) map[string]string {
	actions := map[string]string{}
	for _, d := range domains {
		for _, address := range d.Revised {
			actions[address] = action
		}
	}
	return actions
}

// expectMove moves the whole estate in one apply, which may change nothing but addresses.
func expectMove(env *acctest.Env, cli *acctest.CLI, source string, args ...string) acctest.Result {
	t := env.T
	before := cli.State()
	want := map[string]string{}
	for address := range before {
		if typeName, _, _ := strings.Cut(address, "."); isAbsorbed(typeName) {
			want[address] = "remove"
		} else {
			want[counterpart(address)] = "move"
		}
	}
	var newIDs []string
	for _, d := range domains {
		newIDs = append(newIDs, d.NewIDs...)
		maps.Copy(want, d.Actions)
	}
	if len(args) > 0 {
		maps.Copy(want, onEachRevised("update"))
	}

	var result acctest.Result
	env.ExpectNoWrites(func() {
		result = cli.Write(movedConfiguration(t, cli, source)).TryApply(args...).OK()
		cli.Plan(append(args, "-detailed-exitcode")...).OK()
	})
	for address, action := range want {
		acctest.Equal(t, "the action on "+address, result.Changes[address], action)
	}
	acctest.Equal(t, "the number of changes", len(result.Changes), len(want))

	after := cli.State()
	for address, old := range before {
		if want[address] == "remove" {
			continue
		}
		for _, name := range []string{"value", "value_wo_version", "token", "token_wo_version", "url", "url_wo_version"} {
			acctest.Equal(t, name+" of "+address, after[counterpart(address)].Text(name), old.Text(name))
		}
		if !slices.Contains(newIDs, address) {
			acctest.Equal(t, "the ID of "+address, after[counterpart(address)].ID(), old.ID())
		}
	}
	if state := cli.ReadFile("terraform.tfstate"); strings.Contains(state, "example-write-only") || strings.Contains(state, "hashicorp/tfe") {
		t.Error("the state holds a write-only value, or still needs hashicorp/tfe")
	}
	return result
}

func TestMoveChangesNothingOnTheServer(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := recordedEstate(env, tfeOnOpenTofu)
	// The times that the server derived from a duration have passed, as they do in any state that is left alone.
	derived := cli.Attribute("tfe_workspace.inherits_auto_destroy", "auto_destroy_at")
	cli.WriteFile("terraform.tfstate", strings.ReplaceAll(cli.ReadFile("terraform.tfstate"), derived, "2020-01-01T00:00:00Z"))
	expectMove(env, cli, tfeOnOpenTofu)
	acctest.Equal(t, "the secret", cli.Attribute("hcptf_agent_token.site", "token"), recordedToken)
	acctest.Equal(t, "the policy", cli.Attribute("hcptf_workspace.forced", "deletion_policy"), "force")
}

func TestMovedResourcesTakeOnTheirFirstRevisionAndActOnTheNext(t *testing.T) {
	env := acctest.NewSandbox(t)
	cli := recordedEstate(env, tfeOnTerraform)
	additive := "workspaces/" + cli.ID("tfe_workspace.additive")
	env.API.AddTag(additive, "owner", "someone-else")

	moved := expectMove(env, cli, tfeOnTerraform, "-var=revision=1").Says("No run will start")
	for name, warned := range map[string]bool{"apply": false, "both": true, "destroy": true} {
		warning := "destroy run in workspace " + cli.Attribute("hcptf_run."+name, "workspace_id")
		acctest.Equal(t, "the warning of hcptf_teardown for "+name, strings.Contains(moved.Output, warning), warned)
	}

	cli.TryApply("-var=revision=2").OK().Planned(onEachRevised("replace"))
	acctest.Equal(t, "the number of runs", env.Count(http.MethodPost, "/runs$"), 3)
	acctest.Equal(t, "the tags", acctest.JSON(env.API.Tags(additive)), `{"env":"prod","owner":"someone-else"}`)
}

func TestMoveRefusesStateThatItDoesNotUnderstand(t *testing.T) {
	t.Parallel()
	server := acctest.Protocol()
	var stored []storedResource
	for _, recorded := range readRecordings(t) {
		stored = append(stored, resourcesOf(t, acctest.JSON(recorded.State))...)
	}
	for _, r := range stored {
		if isAbsorbed(r.Type) {
			continue
		}
		for refusal, spoil := range map[string]func(*tfprotov6.MoveResourceStateRequest){
			"schema version 7": func(req *tfprotov6.MoveResourceStateRequest) { req.SourceSchemaVersion = 7 },
			"holds no ID":      func(req *tfprotov6.MoveResourceStateRequest) { req.SourceState.JSON = []byte(`{}`) },
			"tfe_other":        func(req *tfprotov6.MoveResourceStateRequest) { req.SourceTypeName = "tfe_other" },
			"not-hashicorp/tfe": func(req *tfprotov6.MoveResourceStateRequest) {
				req.SourceProviderAddress = "registry.terraform.io/not-hashicorp/tfe"
			},
		} {
			req := &tfprotov6.MoveResourceStateRequest{
				SourceProviderAddress: tfeOnTerraform, SourceTypeName: r.Type, TargetTypeName: counterpart(r.Type),
				SourceSchemaVersion: r.Instances[0].SchemaVersion, SourceState: &tfprotov6.RawState{JSON: r.Instances[0].Attributes},
			}
			spoil(req)
			resp, err := server.MoveResourceState(t.Context(), req)
			acctest.Must(t, err)
			if resp.TargetState != nil || !strings.Contains(acctest.JSON(resp.Diagnostics), refusal) {
				t.Errorf("%s.%s: want a refusal that says %q, got %s", r.Type, r.Name, refusal, acctest.JSON(resp.Diagnostics))
			}
		}
	}
}
