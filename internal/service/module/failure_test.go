package module_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

var (
	succeeds = sandbox.RunScript{Outputs: map[string]sandbox.Output{"url": {Value: `"up"`}, "unasked": {Value: `"hidden"`, Sensitive: true}}}
	breaks   = sandbox.RunScript{FailApply: true, ApplyLog: "Error: quota exceeded"}
)

// scripted is a module in the workspace "app", whose runs execute nothing.
type scripted struct {
	*acctest.Env
	workspace string
}

func newScripted(t *testing.T, first ...sandbox.RunScript) scripted {
	env := acctest.NewSandbox(t)
	env.Sandbox.ScriptAllRuns(succeeds)
	env.Sandbox.ScriptRuns("app", first...)
	return scripted{env, env.API.CreateWorkspace("app")}
}

func (s scripted) config(arguments ...string) string {
	return fmt.Sprintf("resource \"hcptf_module\" \"test\" {\n  workspace_id = %q\n  source = \"acme/net/aws\"\n  %s\n}\n", s.workspace,
		strings.Join(arguments, "\n"))
}

func (s scripted) expectRuns(ordinary, destroys int) {
	s.T.Helper()
	count := map[string]int{}
	for _, run := range s.API.Runs(s.workspace) {
		count[run.Text("attributes.is-destroy")]++
	}
	acctest.Equal(s.T, "ordinary runs", count["false"], ordinary)
	acctest.Equal(s.T, "destroy runs", count["true"], destroys)
}

// lastRoot returns the root module of the newest upload, with white space collapsed.
func (s scripted) lastRoot() string {
	s.T.Helper()
	var archive []byte
	for _, request := range s.Requests() {
		if request.Method == http.MethodPut {
			archive = request.Body
		}
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		s.T.Fatal(err)
	}
	files := tar.NewReader(unzipped)
	_, _ = files.Next() // Without a file, the content is blank.
	content, _ := io.ReadAll(files)
	return strings.Join(strings.Fields(string(content)), " ")
}

const destroys = `deletion_policy = "destroy"`

func TestFailuresAreRetriedAndDestroyNothing(t *testing.T) {
	s := newScripted(t, breaks, succeeds, breaks)
	cli := s.CLI()
	cli.Write(s.config(destroys)).TryApply().Fails(`workspace "app"`, "quota exceeded", "/runs/run-")
	cli.Apply(s.config(destroys)).Planned(map[string]string{address: "create"})
	acctest.Equal(t, "sensitive outputs that nobody asked for", cli.Attribute(address, "sensitive_outputs.value"), "{}")

	cli.Write(s.config(destroys, `revision = "2"`)).TryApply().Fails("quota exceeded")
	acctest.Equal(t, "the stored revision", cli.Attribute(address, "revision"), "")
	acctest.Equal(t, "the stored output", cli.Attribute(address, "outputs.value.url"), "up")
	cli.Plan().OK().Planned(planUpdate)
	// The failed run may have changed things, so the old arguments must run again too.
	cli.Apply(s.config(destroys)).Planned(planUpdate)
	s.expectRuns(4, 0)

	cli.Destroy().OK().Says(`destroys everything in workspace "app"`)
	s.expectRuns(4, 1)
}

func TestAFailedUpdateNeverLeavesConsentToDestroy(t *testing.T) {
	s := newScripted(t, succeeds, breaks, breaks)
	cli := s.CLI()
	cli.Write(s.config(destroys)).TryApply().OK()
	for _, policy := range []string{"", destroys} {
		cli.Write(s.config(policy, `revision = "2"`)).TryApply().Fails()
		acctest.Equal(t, "the stored policy", cli.Attribute(address, "deletion_policy"), "retain")
	}
}

func TestMovesCoverARenameWhoseRunFailed(t *testing.T) {
	s := newScripted(t, succeeds, breaks, breaks)
	cli := s.CLI()
	expectMoves := func(name, want string) {
		t.Helper()
		cli.Write(s.config(fmt.Sprintf("name = %q\nversion = \"~> 1.0\"", name))).TryApply()
		moves := regexp.MustCompile(`moved \{ from = module\.(\w) to = module\.(\w) \}`).ReplaceAllString(s.lastRoot(), "$1>$2")
		acctest.Equal(t, "the root module", moves, fmt.Sprintf(`module %q { source = "acme/net/aws" version = "~> 1.0" }%s`, name, want))
	}
	expectMoves("a", "")
	expectMoves("b", " a>b")
	expectMoves("c", " a>b b>c")
	expectMoves("a", " b>c c>a")
	expectMoves("d", " a>d")
}

func TestAnotherWorkspaceLeavesTheOldOneAlone(t *testing.T) {
	s := newScripted(t)
	cli := s.CLI()
	cli.Write(s.config(destroys)).TryApply().OK()
	other := scripted{s.Env, s.API.CreateWorkspace("other")}
	cli.Apply(other.config(destroys)).Planned(planUpdate).Says("Nothing is destroyed")
	s.expectRuns(1, 0)
	other.expectRuns(1, 0)
}

func TestLostRepliesAndRetriesRunTheUploadedCode(t *testing.T) {
	s := newScripted(t, breaks)
	for _, path := range []string{"/configuration-versions$", "/runs$"} {
		s.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: path, Times: 1, AfterCommit: true, Drop: true})
	}
	cli := s.CLI()
	cli.Apply(s.config("retries = 1"))
	s.expectRuns(2, 0)
	acctest.Equal(t, "uploads", s.Count(http.MethodPut, ""), 1)
	for _, run := range s.API.Runs(s.workspace) {
		acctest.Equal(t, "the run's code", run.Text("relationships.configuration-version.data.id"),
			cli.Attribute(address, "configuration_version_id"))
	}

	s.Sandbox.PurgeRun(cli.Attribute(address, "run_id"))
	cli.ExpectEmptyPlan()
}

func TestTheRunOfAKilledApplyIsTakenUp(t *testing.T) {
	hold, release := sandbox.HoldAt("planning")
	s := newScripted(t, sandbox.RunScript{Hold: hold})
	cli := s.ProcessCLI().Write(s.config(destroys))
	killed := cli.StartApply()
	acctest.Eventually(t, "the run is polled", func() bool { return s.Count(http.MethodGet, "/runs/run-") > 0 })
	killed.Kill()
	killed.Wait()
	release()

	cli.Apply(s.config(destroys))
	s.expectRuns(1, 0)
	acctest.Equal(t, "uploads", s.Count(http.MethodPut, ""), 1)
}

func TestARefreshLearnsHowADetachedRunEnded(t *testing.T) {
	failing, succeeding := breaks, succeeds
	var fail, succeed func()
	failing.Hold, fail = sandbox.HoldAt("planning")
	succeeding.Hold, succeed = sandbox.HoldAt("planning")
	s := newScripted(t, failing, succeeding)
	cli := s.CLI()

	cli.Apply(s.config("wait = false"))
	fail()
	s.API.AwaitRun(s.workspace, "errored")
	cli.Apply(s.config("wait = false")).Planned(planUpdate).Says("quota exceeded")
	acctest.Equal(t, "outputs before the end", cli.Attribute(address, "outputs"), "")
	succeed()
	s.API.AwaitRun(s.workspace, "applied")
	cli.TryApply().OK().Planned(nil)
	acctest.Equal(t, "the output", cli.Attribute(address, "outputs.value.url"), "up")
	s.expectRuns(2, 0)
}

func TestRerunAfterPlansOneRunInPlace(t *testing.T) {
	s := newScripted(t)
	cli := s.CLI().Write(s.config(destroys, `rerun_after = "1ms"`))
	cli.TryApply().OK()
	cli.TryApply().OK().Planned(planUpdate)
	s.expectRuns(2, 0)
}

func TestCredentialsInASourceStayOutOfErrors(t *testing.T) {
	const source = "git::https://me:s3cret@example.com/net.git"
	s := newScripted(t, sandbox.RunScript{FailPlan: true, PlanLog: "Error: Failed to download module from " + source})
	result := s.CLI().Write(strings.Replace(s.config(), "acme/net/aws", source, 1)).TryApply().Fails("Failed to download")
	acctest.Equal(t, "the password in the output", strings.Contains(result.Raw, "s3cret"), false)
}
