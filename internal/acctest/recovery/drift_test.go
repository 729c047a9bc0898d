package recovery

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func (f fixture) assessDrift() {
	f.T.Helper()
	path := "workspaces/" + f.workspace
	f.API.Patch(path, "workspaces", `{"assessments-enabled":true}`)
	f.Sandbox.ScriptAssessment("app", sandbox.RunScript{Changes: &sandbox.Changes{Change: 1}})
	f.API.Do(http.MethodPost, path+"/actions/assess", "")
	acctest.Eventually(f.T, "the assessment has ended", func() bool { return f.API.Exists(path + "/current-assessment-result") })
}

func TestRefreshFollowsOnDrift(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		event func(fixture)
		// runsUnder lists the values of on_drift that plan a run.
		runsUnder, warning string
	}{
		"emptied":    {fixture.destroyOutside, "warn rerun", `A destroy run has emptied workspace "app"`},
		"other code": {func(f fixture) { f.UploadCode(f.workspace, "# other"); f.applyOutside() }, "rerun", "Other code was applied"},
		"drifted":    {fixture.assessDrift, "rerun", "Drift was detected"},
		"same code":  {fixture.applyOutside, "", ""},
		"rebuilt":    {func(f fixture) { f.destroyOutside(); f.applyOutside() }, "", ""},
		"emptied, then only planned": {
			func(f fixture) {
				f.destroyOutside()
				f.Sandbox.ScriptRuns("app", sandbox.RunScript{FailPlan: true})
				f.outside("{}", "errored")
			}, "warn rerun", "has emptied",
		},
		"half applied by someone else": {
			func(f fixture) { f.Sandbox.ScriptRuns("app", failsMidway); f.outside(`{"auto-apply":true}`, "errored") }, "rerun", "partly changed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			// Each record has a state of its own. The module comes first, since it brings the code.
			module, run := f.CLI(), f.CLI()
			configs := map[*acctest.CLI]func(string) string{
				module: func(policy string) string { return f.module("app", "1", fmt.Sprintf("on_drift = %q", policy)) },
				run:    func(policy string) string { return f.run("1", fmt.Sprintf("on_drift = %q", policy)) },
			}
			module.Write(configs[module]("warn")).TryApply().OK()
			run.Write(configs[run]("warn")).TryApply().OK()
			c.event(f)
			for cli, config := range configs {
				for _, policy := range []string{"warn", "rerun", "ignore"} {
					plan := cli.Write(config(policy)).Run("plan", "-no-color").OK()
					runs := strings.Contains(plan.Output, "(known after apply)")
					acctest.Equal(t, "whether "+policy+" plans a run", runs, strings.Contains(c.runsUnder, policy))
					if policy == "warn" && c.warning == "" {
						expectSilence(t, plan)
					} else if policy == "warn" {
						plan.Says(c.warning)
					}
				}
			}
			before := len(f.API.Runs(f.workspace))
			run.Apply(configs[run]("rerun"))
			acctest.Equal(t, "whether it ran", len(f.API.Runs(f.workspace)) > before, c.runsUnder != "")
			expectSilence(t, run.Plan().OK())
		})
	}
}

func TestIgnoreIsSilent(t *testing.T) {
	f := newFixture(t)
	cli := f.CLI()
	cli.Apply(f.run("1", `on_drift = "ignore"`))
	f.destroyOutside()
	expectSilence(t, cli.Plan().OK().Planned(nothing))
}

func TestARevertAfterAFailureRunsAgain(t *testing.T) {
	f := newFixture(t)
	arguments := []string{createsFirst, `on_drift = "ignore"`}
	cli := f.CLI()
	cli.Apply(f.run("1", arguments...))
	f.Sandbox.ScriptRuns("app", sandbox.RunScript{FailPlan: true}, failsMidway, sandbox.RunScript{FailPlan: true})
	cli.Write(f.run("2", arguments...)).TryApply().Fails()
	cli.Write(f.run("1", arguments...)).Plan().OK().Planned(nothing)
	for range 2 {
		cli.Write(f.run("2", arguments...)).TryApply().Fails()
	}
	cli.Apply(f.run("1", arguments...)).Says("A later run has changed")
	f.API.ExpectRuns(f.workspace, "applied", "errored", "errored", "errored", "applied")
}

func TestRecordsThatShareAWorkspaceComeToRest(t *testing.T) {
	f := newFixture(t)
	config := func(second string) string {
		return f.run("1", `on_drift = "rerun"`) +
			f.in("hcptf_run", "second", "revision = "+second, `on_drift = "rerun"`, "depends_on = [hcptf_run.app]", "retries = 1")
	}
	cli := f.CLI()
	cli.Apply(config("1"))
	f.Sandbox.ScriptRuns("app", failsMidway)
	cli.Apply(config("2")).Planned(map[string]string{"hcptf_run.second": "replace"})
	f.destroyOutside()
	cli.Apply(config("2"))
	f.API.ExpectRuns(f.workspace, "applied", "applied", "errored", "applied", "applied", "applied", "applied")

	// A module brings other code.
	other := f.CLI()
	other.Apply(f.module("app", "1", `on_drift = "rerun"`))
	cli.Apply(config("3"))
	other.ExpectEmptyPlan()
}

func TestRecordsComeToRestThoughNoNoteCanBeLeft(t *testing.T) {
	f := newFixture(t)
	f.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: "/comments$", Status: http.StatusForbidden})
	cli := f.CLI().Write(f.run("1") + f.in("hcptf_run", "second", "depends_on = [hcptf_run.app]"))
	cli.TryApply().OK()
	cli.TryApply().OK().Planned(map[string]string{runAddress: "replace"})
	cli.ExpectEmptyPlan()
}

func TestAFleetOfRecordsRefreshesFromTheWorkspaceList(t *testing.T) {
	const size = 300
	env := acctest.NewSandbox(t)
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
	code := env.UploadCode(env.API.CreateWorkspace("code"), "# any")
	count := fmt.Sprint("count = ", size)
	cli := env.CLI().Write(block("hcptf_workspace", "all", count, `name = "app${count.index}"`) +
		block("hcptf_run", "all", count, "workspace_id = hcptf_workspace.all[count.index].id",
			fmt.Sprintf("configuration_version_id = %q", code)))
	cli.TryApply("-parallelism=30").OK()
	// A later run of the same code, as from a trigger, costs nothing more.
	for _, w := range env.API.List(env.API.In("workspaces"))[1:50] {
		env.API.Do(http.MethodPost, "runs", fmt.Sprintf(`{"data":{"type":"runs","attributes":{"auto-apply":true},"relationships":{
			"workspace":{"data":{"type":"workspaces","id":%q}},"configuration-version":{"data":{"type":"configuration-versions","id":%q}}}}}`,
			w.ID(), code))
		env.API.AwaitRun(w.ID(), "applied")
	}
	env.Sandbox.ResetRequests()
	cli.ExpectEmptyPlan()
	if requests := len(env.Requests()); requests >= 25 {
		t.Errorf("the plan took %d requests", requests)
	}
	t.Logf("the plan took %d requests", len(env.Requests()))
}
