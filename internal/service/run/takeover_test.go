package run_test

import (
	"fmt"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/provider"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

var updated = map[string]string{address: "update"}

func TestImportStartsNoRun(t *testing.T) {
	env, workspace := scripted(t, sandbox.RunScript{Outputs: map[string]sandbox.Output{"n": {Value: "[1]"}}},
		sandbox.RunScript{FailPlan: true})
	queue := func(attributes, status string) string {
		env.API.QueueRun(workspace, attributes)
		return env.API.AwaitRun(workspace, status)
	}
	applied := queue(`{"auto-apply":true,"target-addrs":["a.b"],"replace-addrs":["a.b"],"allow-empty-apply":true}`, "applied")
	failed := queue(`{"refresh-only":true}`, "errored")
	planned := queue(`{"plan-only":true,"terraform-version":"1.9.0"}`, "planned_and_finished")

	env.ExpectImport("hcptf_run", applied, failed, "https://"+env.Hostname+"/app/sandbox/workspaces/app/runs/"+planned,
		fmt.Sprintf(`{ id = %q }`, applied))
	env.ExpectBadImport("hcptf_run", workspace, "run-ID https://HOST")
	env.ExpectBadImport("hcptf_run", queue(`{"is-destroy":true}`, "planned"), "is a destroy run")
}

func TestImportedRunTakesItsFirstKeysWithoutRunning(t *testing.T) {
	env, workspace := scripted(t, sandbox.RunScript{Outputs: map[string]sandbox.Output{"n": {Value: "1"}}})
	id := env.API.QueueRun(workspace, `{"auto-apply":true}`)
	env.API.AwaitRun(workspace, "applied")
	cli := env.CLI().Write(runIn(workspace))
	env.ExpectNoWrites(func() {
		cli.Run("import", address, id).OK()
		cli.Apply(runIn(workspace, `revision = "1"`)).Planned(updated).Says("No run will start")
	})
	acctest.Equal(t, "the output", cli.Attribute(address, "outputs.value.n"), "1")
	cli.Write(runIn(workspace, `revision = "1"`, `triggers = { added = "later" }`)).TryApply().OK().Planned(replaced)
	env.API.ExpectRuns(workspace, "applied", "applied")
}

func TestMovedDestroyBlockWarns(t *testing.T) {
	server := providerserver.NewProtocol6(provider.New("test", api.Timing{}))()
	for destroy, want := range map[string]string{`[]`: "", `[{"manual_confirm":false}]`: "The destroy block now needs hcptf_teardown"} {
		resp, err := server.MoveResourceState(t.Context(), &tfprotov6.MoveResourceStateRequest{
			SourceProviderAddress: "registry.terraform.io/hashicorp/tfe", SourceTypeName: "tfe_workspace_run", SourceSchemaVersion: 1,
			SourceState:    &tfprotov6.RawState{JSON: []byte(`{"id":"run-1","workspace_id":"ws-1","apply":[{}],"destroy":` + destroy + `}`)},
			TargetTypeName: "hcptf_run",
		})
		if err != nil || resp.TargetState == nil {
			t.Fatalf("the move failed: %v %s", err, acctest.JSON(resp.Diagnostics))
		}
		var got string
		for _, diagnostic := range resp.Diagnostics {
			got += diagnostic.Summary
		}
		acctest.Equal(t, "the warning for destroy = "+destroy, got, want)
	}
}
