package runner_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestDestroyRunsOnlyWhereThereIsSomethingToDestroy(t *testing.T) {
	onBothServers(t, func(t *testing.T, quirks sandbox.Quirks) {
		f := newFixture(t, quirks)
		bare := fixture{f.Env, f.API.CreateWorkspace("bare")}
		bare.destroy().ends("")
		f.API.Delete("workspaces/" + bare.workspace)
		bare.destroy().ends("")

		f.run(runner.Request{}).ends("applied")
		acctest.Equal(t, "is-destroy", f.destroy().ends("applied").Destroy, true)
		f.destroy().ends("")
		f.API.ExpectRuns(f.workspace, "applied", "applied")
	})
}

func TestEmptyDestroyPlanIsSuccess(t *testing.T) {
	f := newFixture(t, onHCP, sandbox.RunScript{}, sandbox.RunScript{Changes: &sandbox.Changes{}})
	f.run(runner.Request{}).ends("applied")
	f.destroy().ends("planned_and_finished")
}

func TestDestroyQueuesBehindAFirstRunThatIsUnderWay(t *testing.T) {
	hold, release := sandbox.HoldAt("applying")
	f := newFixture(t, onHCP, sandbox.RunScript{Hold: hold})
	f.API.QueueRun(f.workspace, `{"auto-apply":true}`)
	f.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: "/runs$", AfterCommit: true, Hook: func(*http.Request) { release() }})
	acctest.Equal(t, "destructions", f.destroy().ends("applied").Counts.Destructions, 1)
}

func TestDestroyRefusals(t *testing.T) {
	onBothServers(t, func(t *testing.T, quirks sandbox.Quirks) {
		f := newFixture(t, quirks)
		// Borrowed code leaves resources in a workspace that has none of its own.
		borrower := fixture{f.Env, f.API.CreateWorkspace("borrower")}
		borrower.run(runner.Request{ConfigurationVersionID: f.UploadCode(f.workspace, "")}).ends("applied")
		f.ExpectNoWrites(func() {
			borrower.destroy().fails("still manages 1 resources, but the workspace has no configuration")
			f.API.Patch("workspaces/"+borrower.workspace, "workspaces", `{"allow-destroy-plan":false}`)
			borrower.destroy().fails("allow_destroy_plan")
			f.Sandbox.Inject(sandbox.Fault{Status: http.StatusNotFound, Path: "^/api/"})
			borrower.destroy().fails("not taken as deleted")
		})
	})
}

func TestDestroyStopsAtATriggerThatWouldRebuild(t *testing.T) {
	f := newFixture(t, onHCP)
	f.run(runner.Request{}).ends("applied")
	downstream := f.RunnableWorkspace("downstream")
	f.API.Patch("workspaces/"+downstream, "workspaces", `{"auto-apply-run-trigger":true}`)
	trigger := f.API.Do(http.MethodPost, "workspaces/"+downstream+"/run-triggers",
		fmt.Sprintf(`{"data":{"relationships":{"sourceable":{"data":{"type":"workspaces","id":%q}}}}}`, f.workspace)).ID()

	f.ExpectNoWrites(func() { f.destroy().fails(trigger, `workspace "downstream"`) })

	f.Sandbox.Inject(sandbox.Fault{
		Path: "/run-triggers$", Skip: 1, Times: 1, Hook: func(*http.Request) { f.API.Delete("run-triggers/" + trigger) },
	})
	f.destroy().ends("applied")
	f.API.ExpectRuns(downstream)
}
