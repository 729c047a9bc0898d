package recovery

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

const (
	runAddress    = "hcptf_run.app"
	moduleAddress = "hcptf_module.app"
	createsFirst  = "lifecycle { create_before_destroy = true }"
	destroys      = `deletion_policy = "destroy"`
)

var (
	nothing     = map[string]string{}
	failsMidway = sandbox.RunScript{FailApply: true}
)

// fixture is a sandbox with the workspace "app", whose runs are scripted.
type fixture struct {
	*acctest.Env
	workspace string
}

func newFixture(t *testing.T, options ...func(*sandbox.Options)) fixture {
	env := acctest.NewSandbox(t, options...)
	env.Timing.Grace = time.Second
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
	return fixture{env, env.RunnableWorkspace("app")}
}

func block(typeName, label string, arguments ...string) string {
	return fmt.Sprintf("resource %q %q {\n  %s\n}\n", typeName, label, strings.Join(arguments, "\n  "))
}

func (f fixture) in(typeName, label string, arguments ...string) string {
	return block(typeName, label, append(arguments, fmt.Sprintf("workspace_id = %q", f.workspace))...)
}

func (f fixture) run(revision string, arguments ...string) string {
	return f.in("hcptf_run", "app", append(arguments, fmt.Sprintf("revision = %q", revision))...)
}

func (f fixture) module(label, size string, arguments ...string) string {
	return f.in("hcptf_module", label, append(arguments, `source = "acme/net/aws"`, "inputs = { size = "+size+" }")...)
}

// outside runs as someone else would, to the given end.
func (f fixture) outside(attributes, status string) {
	f.T.Helper()
	f.API.QueueRun(f.workspace, attributes)
	f.API.AwaitRun(f.workspace, status)
}

func (f fixture) destroyOutside() { f.outside(`{"auto-apply":true,"is-destroy":true}`, "applied") }

func (f fixture) applyOutside() { f.outside(`{"auto-apply":true}`, "applied") }

// killAt kills an apply while its run has that status, lets the run go on to the status then, and returns its ID.
func (f fixture) killAt(cli *acctest.CLI, status, then string, args ...string) string {
	f.T.Helper()
	hold, release := sandbox.HoldAt(status)
	f.Sandbox.ScriptRuns("app", sandbox.RunScript{Hold: hold})
	apply := cli.StartApply(args...)
	id := f.API.AwaitRun(f.workspace, status)
	apply.Kill()
	apply.Wait()
	release()
	f.API.AwaitRun(f.workspace, then)
	return id
}

func (f fixture) expectApplied(count int) {
	f.T.Helper()
	f.API.ExpectRuns(f.workspace, slices.Repeat([]string{"applied"}, count)...)
}

func (f fixture) destroyRuns() (count int) {
	for _, write := range f.Writes() {
		if strings.HasPrefix(write, "POST /api/v2/runs ") && strings.Contains(write, `"is-destroy":true`) {
			count++
		}
	}
	return count
}

func expectSilence(t *testing.T, result acctest.Result) {
	t.Helper()
	if strings.Contains(result.Output, "Warning") {
		t.Errorf("an unexpected warning:\n%s", result.Output)
	}
}

// forgetNotes leaves the working directory as a new machine would have it.
func forgetNotes(t *testing.T, cli *acctest.CLI) {
	notes, err := filepath.Glob(filepath.Join(cli.Dir, ".terraform", "hcptf-*"))
	acctest.Must(t, err)
	for _, note := range notes {
		acctest.Must(t, os.Remove(note))
	}
}
