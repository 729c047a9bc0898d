package run_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestCtrlCAndTimeoutCancelTheRun(t *testing.T) {
	hold, _ := sandbox.HoldAt("planning")
	queued, _ := sandbox.HoldAt("plan_queued")
	env, workspace := scripted(t, sandbox.RunScript{Hold: hold}, sandbox.RunScript{Hold: queued})
	cli := env.CLI().Write(runIn(workspace))
	apply := cli.StartApply()
	env.API.AwaitRun(workspace, "planning")
	apply.Interrupt()
	apply.Wait().Fails("was interrupted", "The run was canceled")

	cli.Write(runIn(workspace, `timeouts = { create = "2s" }`)).TryApply().
		Fails("timeouts allows ran out", "plan_queued", "No worker took it", "The run was canceled", "/runs/run-")
	env.API.ExpectRuns(workspace, "canceled", "canceled")
	acctest.Equal(t, "resources in state", len(cli.State()), 0)
}

func TestApplyAfterAKillAttachesToTheRun(t *testing.T) {
	hold, release := sandbox.HoldAt("planning")
	env, workspace := scripted(t, sandbox.RunScript{Hold: hold})
	cli := env.ProcessCLI().Write(runIn(workspace, `revision = "1"`))
	apply := cli.StartApply()
	id := env.API.AwaitRun(workspace, "planning")
	apply.Kill()
	apply.Wait()
	release()

	cli.Apply(runIn(workspace, `revision = "1"`, `message = "not a key"`))
	acctest.Equal(t, "the run", cli.ID(address), id)
	env.API.ExpectRuns(workspace, "applied")
}

func TestRunThatFinishesOutOfSightIsNotRepeated(t *testing.T) {
	hold, release := sandbox.HoldAt("applying")
	env, workspace := scripted(t, sandbox.RunScript{Hold: hold})
	cli := env.CLI().Write(runIn(workspace))
	apply := cli.StartApply()
	id := env.API.AwaitRun(workspace, "applying")
	restore := env.Sandbox.Inject(sandbox.Fault{Path: "/runs/run-", Status: http.StatusUnauthorized})
	apply.Wait().Fails("could no longer be read", "401")
	restore()
	release()
	env.API.AwaitRun(workspace, "applied")

	env.ExpectOnlyNotes(func() { cli.Apply(runIn(workspace)) })
	acctest.Equal(t, "the run", cli.ID(address), id)
	cli.TryApply("-replace=" + address).OK()
	env.API.ExpectRuns(workspace, "applied", "applied")
}

func TestUnreadableOutputsDoNotRepeatTheRun(t *testing.T) {
	env, workspace := scripted(t, sandbox.RunScript{Outputs: map[string]sandbox.Output{"n": {Value: "1"}}})
	restore := env.Sandbox.Inject(sandbox.Fault{Path: "/outputs$", Status: http.StatusUnauthorized})
	cli := env.CLI().Write(runIn(workspace))
	cli.TryApply().OK().Says("Cannot read the outputs of run")
	restore()
	cli.TryApply().OK().Planned(map[string]string{})
	acctest.Equal(t, "the output", cli.Attribute(address, "outputs.value.n"), "1")
}

func TestAccRunKeepsWhatRecoveryNeeds(t *testing.T) {
	env := acctest.New(t)
	env.API.Require("projects")
	workspace := env.RunnableWorkspace("app")
	env.API.Create("workspaces/"+workspace+"/vars", "vars", `{"key":"k","value":"v","category":"env","sensitive":true}`)
	cli := env.CLI()
	cli.Apply(runIn(workspace))
	path := "runs/" + cli.ID(address)
	run := env.API.Get(path)
	acctest.Equal(t, "whether the message names the inputs", strings.Contains(run.Text("attributes.message"), "inputs="), true)
	acctest.Equal(t, "whether the run says when it began to apply", run.Text("attributes.status-timestamps.applying-at") != "", true)
	cli.Destroy().OK()
	comments := acctest.JSON(env.API.List(path + "/comments"))
	for _, note := range []string{"[hcptf:recorded]", "[hcptf:retired]"} {
		acctest.Equal(t, "whether the run has "+note, strings.Contains(comments, note), true)
	}
}
