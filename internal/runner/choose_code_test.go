package runner_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// newSlowFixture gives the server's background work long enough for a client to get ahead of it.
func newSlowFixture(t *testing.T, quirks sandbox.Quirks, scripts ...sandbox.RunScript) fixture {
	env := acctest.NewSandbox(t, func(o *sandbox.Options) { o.Quirks, o.ProcessingDelay = quirks, 300*time.Millisecond })
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
	env.Sandbox.ScriptRuns("app", scripts...)
	return fixture{env, env.RunnableWorkspace("app")}
}

// newestCode returns the ID and the status of the workspace's newest configuration version.
func (f fixture) newestCode() (id, status string) {
	newest := f.API.List("workspaces/" + f.workspace + "/configuration-versions")[0]
	return newest.ID(), newest.Text("attributes.status")
}

func (f fixture) connectRepository(files map[string]string) {
	f.Sandbox.AddRepository("acme/app", files)
	f.API.Patch("workspaces/"+f.workspace, "workspaces",
		fmt.Sprintf(`{"vcs-repo":{"identifier":"acme/app","oauth-token-id":%q}}`, f.Sandbox.OAuthTokenID()))
}

func TestRunWaitsForANewerCommitThatIsPending(t *testing.T) {
	f := newSlowFixture(t, onHCP)
	f.connectRepository(map[string]string{"main.tf": "# pushed"})
	pushed, _ := f.newestCode()
	got := f.run(runner.Request{}).ends("applied")
	f.API.Expect("runs/"+got.ID, map[string]string{"relationships.configuration-version.data.id": pushed})
}

func TestFailedFetchStopsARunButNotADestroy(t *testing.T) {
	f := newFixture(t, onHCP)
	f.run(runner.Request{}).ends("applied")
	f.connectRepository(map[string]string{"../outside.tf": ""})
	acctest.Eventually(t, "the fetch has failed", func() bool { _, status := f.newestCode(); return status == "errored" })
	failed, _ := f.newestCode()
	f.ExpectNoWrites(func() { f.run(runner.Request{}).fails("could not use the code of "+failed, "configuration_version_id") })
	f.destroy().ends("applied")
}

func TestCurrentVersionThatNeverGotItsUpload(t *testing.T) {
	f := newFixture(t, onHCP)
	f.Timing.Settle, f.Timing.Grace = time.Second, 100*time.Millisecond
	abandonUpload := func(workspace string) {
		id := f.API.Create("workspaces/"+workspace+"/configuration-versions", "configuration-versions", `{}`).ID()
		f.API.Expect("workspaces/"+workspace, map[string]string{"relationships.current-configuration-version.data.id": id})
	}
	uploaded, _ := f.newestCode()
	abandonUpload(f.workspace)
	acctest.Equal(t, "the code", f.run(runner.Request{}).ends("applied").ConfigurationVersionID, uploaded)

	empty := f.API.CreateWorkspace("empty")
	abandonUpload(empty)
	f.ExpectNoWrites(func() { f.run(runner.Request{WorkspaceID: empty}).fails("is still pending", "has no configuration") })
}
