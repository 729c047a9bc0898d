package runner_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func TestRunIsCreatedUnconfirmedAndBoundToItsCode(t *testing.T) {
	onBothServers(t, func(t *testing.T, quirks sandbox.Quirks) {
		f := newFixture(t, quirks, sandbox.RunScript{Changes: &sandbox.Changes{Add: 3, Change: 2, Destroy: 1}})
		f.API.Patch("workspaces/"+f.workspace, "workspaces", `{"auto-apply":true}`)
		code := f.UploadCode(f.workspace, "# current")
		// Neither a speculative version nor one whose upload never came may be taken for the code.
		if _, err := runner.Upload(t.Context(), f.Client(), f.workspace, runner.Files(map[string]string{"a.tf": ""}), true); err != nil {
			t.Fatal(err)
		}
		f.API.Create("workspaces/"+f.workspace+"/configuration-versions", "configuration-versions", `{}`)

		got := f.run(behaving(runner.Behaviour{Message: "release"})).ends("applied")
		f.API.Expect("runs/"+got.ID, map[string]string{"attributes.auto-apply": "false", "relationships.configuration-version.data.id": code})
		acctest.Equal(t, "the counts", *got.Counts, api.Counts{Additions: 3, Changes: 2, Destructions: 1})
		acctest.Equal(t, "the message's start", strings.HasPrefix(got.Message, "release [hcptf:"), !quirks.OTF)
		acctest.Equal(t, "confirmations", f.Count(http.MethodPost, confirmPath), 1)
		acctest.Equal(t, "run lists", f.Count(http.MethodGet, runListPath), 0)
	})
}

func TestCompetingUploadDoesNotChangeTheCode(t *testing.T) {
	f := newFixture(t, onHCP)
	ours := f.UploadCode(f.workspace, "# ours")
	f.UploadCode(f.workspace, "# theirs")
	acctest.Equal(t, "the code", f.run(runner.Request{ConfigurationVersionID: ours}).ends("applied").ConfigurationVersionID, ours)
	f.ExpectConformance()
}

func TestConfirmationWaitsUntilTheServerAllowsIt(t *testing.T) {
	f := newFixture(t, onHCP, sandbox.RunScript{
		Pace:       30 * time.Millisecond,
		BeforePlan: []string{"fetching", "pre_plan_running", "queuing", "never_heard_of"},
		AfterPlan:  []string{"planned", "post_plan_completed", "cost_estimated", "policy_checking"}, ConfirmAt: "policy_checked",
		BeforeApply: []string{"pre_apply_running", "queuing_apply"}, AfterApply: []string{"post_apply_running", "also_new"},
	})
	f.run(runner.Request{}).ends("applied")
	acctest.Equal(t, "confirmations", f.Count(http.MethodPost, confirmPath), 1)
}

func TestRunRestingAtAnUnmarkedEstimateIsConfirmed(t *testing.T) {
	newFixture(t, onOTF, sandbox.RunScript{ConfirmAt: "cost_estimated"}).run(runner.Request{}).ends("applied")
}

func TestPlanWithoutChangesIsSuccess(t *testing.T) {
	onBothServers(t, func(t *testing.T, quirks sandbox.Quirks) {
		empty := sandbox.RunScript{Changes: &sandbox.Changes{}}
		f := newFixture(t, quirks, empty, empty)
		acctest.Equal(t, "the counts", *f.run(runner.Request{}).ends("planned_and_finished").Counts, api.Counts{})
		if got := f.run(runner.Request{AllowEmptyApply: true}); quirks.OTF {
			got.fails("allow_empty_apply")
		} else {
			got.ends("applied")
		}
	})
}

func TestWorkspaceWithoutCodeFailsAtOnce(t *testing.T) {
	onBothServers(t, func(t *testing.T, quirks sandbox.Quirks) {
		f := newFixture(t, quirks)
		f.run(runner.Request{WorkspaceID: f.API.CreateWorkspace("bare")}).fails("no configuration", "hcptf_configuration_version", "vcs_repo")
		acctest.Equal(t, "looks for code", f.Count(http.MethodGet, "/configuration-versions$"), 1)
		acctest.Equal(t, "writes", len(f.Writes()), 0)
	})
}

func TestRunWaitsForTheRepository(t *testing.T) {
	t.Parallel()
	for _, ingress := range []sandbox.IngressMode{sandbox.IngressStillProcessing, sandbox.IngressMissing, sandbox.IngressAcceptsRun} {
		for _, listed := range []bool{true, false} {
			t.Run(fmt.Sprint("ingress ", ingress, " listed ", listed), func(t *testing.T) {
				env := acctest.NewSandbox(t, func(o *sandbox.Options) { o.Quirks.DuringIngress, o.ProcessingDelay = ingress, 300*time.Millisecond })
				env.Sandbox.ScriptAllRuns(sandbox.RunScript{})
				env.Sandbox.AddRepository("acme/app", map[string]string{"main.tf": ""})
				if !listed {
					env.Sandbox.Inject(sandbox.Fault{Path: "/configuration-versions$", Status: http.StatusOK, Body: `{"data":[]}`})
				}
				f := fixture{env, env.API.Create(env.API.In("workspaces"), "workspaces",
					fmt.Sprintf(`{"name":"app","vcs-repo":{"identifier":"acme/app","oauth-token-id":%q}}`, env.Sandbox.OAuthTokenID())).ID()}
				f.run(runner.Request{}).ends("applied")
				f.API.ExpectRuns(f.workspace, "applied")
				acctest.Equal(t, "run lists", f.Count(http.MethodGet, runListPath), 0)
			})
		}
	}
}

func TestImpossibleRunsAreRefusedBeforeAnyWrite(t *testing.T) {
	f := newFixture(t, onOTF)
	speculative, err := runner.Upload(t.Context(), f.Client(), f.workspace, runner.Files(map[string]string{"a.tf": ""}), true)
	if err != nil {
		t.Fatal(err)
	}
	f.ExpectNoWrites(func() {
		f.run(runner.Request{ConfigurationVersionID: speculative.ID}).fails("is speculative")
		f.run(behaving(runner.Behaviour{Detach: true, MaxDestructions: new(int64(0))})).fails("needs wait = true")
		f.run(runner.Request{Mode: runner.ModeRefresh, Behaviour: runner.Behaviour{Detach: true}}).fails("needs wait = true")
		f.API.Patch("workspaces/"+f.workspace, "workspaces", `{"execution-mode":"local"}`)
		f.run(runner.Request{}).fails("execution mode is local")
	})
}

func TestOrganizationTokenIsNamedAsALikelyCause(t *testing.T) {
	f := newFixture(t, onHCP)
	f.Token = f.Sandbox.NewToken(sandbox.OrganizationToken)
	f.run(runner.Request{}).fails("POST /api/v2/runs answered 404", "an organization token cannot")
}

func TestDroppedRefreshOnlyIsNeverConfirmed(t *testing.T) {
	f := newFixture(t, onOTF)
	f.run(runner.Request{Mode: runner.ModeRefresh}).fails(`its type is "apply" instead of "refresh"`, "The run was (discarded|canceled)")
	f.run(runner.Request{Mode: runner.ModeRefresh, Behaviour: runner.Behaviour{Detach: true, ManualConfirm: true}}).fails("instead of")
	acctest.Equal(t, "confirmations", f.Count(http.MethodPost, confirmPath), 0)
}

func TestDestructionLimit(t *testing.T) {
	onBothServers(t, func(t *testing.T, quirks sandbox.Quirks) {
		script := sandbox.RunScript{Changes: &sandbox.Changes{Add: 3, Destroy: 3}}
		f := newFixture(t, quirks, script, script, script)
		tight := runner.Behaviour{MaxDestructions: new(int64(2)), Retries: 2}
		f.run(behaving(tight)).fails("would destroy 3 resources, and max_resource_destructions is 2", "The run was discarded")
		f.run(runner.Request{Mode: runner.ModePlan, Behaviour: tight}).fails("would destroy 3")
		f.run(behaving(runner.Behaviour{MaxDestructions: new(int64(3))})).ends("applied")
		f.API.ExpectRuns(f.workspace, "discarded", "planned_and_finished", "applied")
	})
}

func TestMissingCountsDoNotPassTheLimit(t *testing.T) {
	f := newFixture(t, onOTF)
	for _, fault := range []sandbox.Fault{{Status: http.StatusForbidden}, {Status: http.StatusOK, Body: "{}"},
		{Status: http.StatusNoContent}} {
		fault.Path = "/json-output$"
		remove := f.Sandbox.Inject(fault)
		f.run(behaving(runner.Behaviour{MaxDestructions: new(int64(5))})).fails("cannot be counted", "The run was discarded")
		if got := f.run(runner.Request{}).ends("applied"); got.Counts != nil {
			t.Errorf("made up the counts %v", *got.Counts)
		}
		remove()
	}
}

func TestFailureHidesTheRunsVariables(t *testing.T) {
	f := newFixture(t, sandbox.Quirks{}, sandbox.RunScript{FailPlan: true, PlanLog: "Error: hush-hush is refused\n"})
	f.run(runner.Request{Variables: map[string]string{"password": `"hush-hush"`}}).fails(`Error: \(sensitive\) is refused`)
}

func TestFailureShowsTheLogAndRunsOnce(t *testing.T) {
	onBothServers(t, func(t *testing.T, quirks sandbox.Quirks) {
		f := newFixture(t, quirks,
			sandbox.RunScript{
				FailPlan: true,
				PlanLog:  "Initializing...\n\x1b[31m╷\x1b[0m\n│ \x1b[1mError: \x1b[0mBad thing\n│ \n│   on main.tf line 3\n╵\n",
			},
			sandbox.RunScript{FailApply: true, ApplyLog: `{"@level":"info","@message":"Initializing"}` + "\n" +
				`{"@level":"error","@message":"Error: No quota",` +
				`"diagnostic":{"detail":"Ask for more.","range":{"filename":"vm.tf","start":{"line":7}}}}`})
		for _, says := range []string{"plan says: Error: Bad thing on main.tf line 3",
			"apply says: Error: No quota on vm.tf line 7 Ask for more."} {
			got := f.run(runner.Request{})
			got.fails(says, "/app/(sandbox/workspaces/app/)?runs/"+got.ID)
		}
		f.API.ExpectRuns(f.workspace, "errored", "errored")
	})
}

func TestRetriesFollowOnlyErrors(t *testing.T) {
	broken := sandbox.RunScript{FailPlan: true}
	f := newFixture(t, onHCP, broken, broken, broken, sandbox.RunScript{}, sandbox.RunScript{AfterPlan: []string{"canceled"}})
	once := behaving(runner.Behaviour{Retries: 1})
	f.run(once).fails("Last of 2 runs")
	f.run(once).ends("applied")
	f.run(once).fails("ended as canceled")
	f.API.ExpectRuns(f.workspace, "errored", "errored", "errored", "applied", "canceled")
}

func TestStagesThatNeedAPersonAreNamed(t *testing.T) {
	t.Parallel()
	for status, stage := range map[string]struct{ route, name string }{
		"policy_override":             {"policy-checks", "the policy check polchk-"},
		"post_plan_awaiting_decision": {"task-stages", `the post_plan task stage ts-\S+ \(task "scripted-task"`},
	} {
		t.Run(status, func(t *testing.T) {
			f := newFixture(t, onHCP, sandbox.RunScript{AfterPlan: []string{status}})
			id := f.run(runner.Request{}).fails("needs a person to override "+stage.name, "left waiting").ID
			f.API.Do(http.MethodPost, stage.route+"/"+f.API.List("runs/" + id + "/" + stage.route)[0].ID()+"/actions/override", "")
			f.run(runner.Request{}).ends("applied")
			f.API.ExpectRuns(f.workspace, "applied")
		})
	}
	t.Run("policy_soft_failed", func(t *testing.T) {
		f := newFixture(t, onHCP, sandbox.RunScript{AfterPlan: []string{"policy_soft_failed"}})
		f.run(runner.Request{Mode: runner.ModePlan}).fails("policy_soft_failed, stopped by the policy check")
	})
}

func TestManualConfirmationWaitsForAPerson(t *testing.T) {
	f := newFixture(t, onHCP)
	wait := f.start(t.Context(), behaving(runner.Behaviour{ManualConfirm: true}))
	id := f.API.AwaitRun(f.workspace, "planned")
	f.awaitPolls(5)
	f.act(id, "apply")
	wait().ends("applied")
	acctest.Equal(t, "confirmations", f.Count(http.MethodPost, confirmPath), 0)
}

func TestInterruptStopsTheRun(t *testing.T) {
	t.Parallel()
	for status, end := range map[string]string{"planning": "canceled", "planned": "discarded", "applying": "canceled"} {
		t.Run(status, func(t *testing.T) {
			script := sandbox.RunScript{}
			if status != "planned" {
				script.Hold, _ = sandbox.HoldAt(status)
			}
			f := newFixture(t, onHCP, script)
			ctx, interrupt := context.WithCancel(t.Context())
			wait := f.start(ctx, behaving(runner.Behaviour{ManualConfirm: status == "planned"}))
			f.API.AwaitRun(f.workspace, status)
			f.awaitPolls(2)
			interrupt()
			wait().fails("was interrupted when run run-", "The run was "+end)
			f.API.ExpectRuns(f.workspace, end)
		})
	}
}

func TestInterruptNeverCancelsAFinishedRun(t *testing.T) {
	hold, release := sandbox.HoldAt("applying")
	f := newFixture(t, onOTF, sandbox.RunScript{Hold: hold})
	ctx, interrupt := context.WithCancel(t.Context())
	wait := f.start(ctx, runner.Request{})
	f.API.AwaitRun(f.workspace, "applying")
	hung := make(chan struct{})
	f.Sandbox.Inject(sandbox.Fault{Path: runPath, Times: 1, Hang: true, Hook: func(*http.Request) { close(hung) }})
	<-hung
	release()
	f.API.AwaitRun(f.workspace, "applied")
	interrupt()
	wait().ends("applied")
	acctest.Equal(t, "cancels", f.Count(http.MethodPost, "/cancel$"), 0)
}

func TestRunThatIgnoresTheCancelIsReported(t *testing.T) {
	hold, _ := sandbox.HoldAt("applying")
	f := newFixture(t, onHCP, sandbox.RunScript{Hold: hold, IgnoreCancel: true})
	ctx, interrupt := context.WithCancel(t.Context())
	wait := f.start(ctx, runner.Request{})
	f.API.AwaitRun(f.workspace, "applying")
	interrupt()
	wait().fails("accepted the request to stop the run, which was still applying")
	acctest.Equal(t, "cancels, forced or not", f.Count(http.MethodPost, "cancel$"), 1)
}

func TestProgressStreamsStatusAndLogs(t *testing.T) {
	onBothServers(t, func(t *testing.T, quirks sandbox.Quirks) {
		f := newFixture(t, quirks, sandbox.RunScript{PlanLog: "first\nsecond\n", ApplyLog: `{"@level":"info","@message":"third"}`})
		var log, statuses []string
		got := f.run(runner.Request{Progress: func(line string) {
			if strings.Contains(line, "run-") {
				statuses = append(statuses, line)
			} else {
				log = append(log, line)
			}
		}}).ends("applied")
		acctest.Equal(t, "the log", strings.Join(log, ","), "first,second,third")
		acctest.Equal(t, "the last status", statuses[len(statuses)-1], "Run "+got.ID+" is applied")
	})
}

func TestPollIsOneRequest(t *testing.T) {
	hold, release := sandbox.HoldAt("applying")
	f := newFixture(t, onHCP, sandbox.RunScript{Hold: hold})
	wait := f.start(t.Context(), runner.Request{})
	f.API.AwaitRun(f.workspace, "applying")
	f.awaitPolls(1)
	f.Sandbox.ResetRequests()
	f.awaitPolls(10)
	release()
	wait().ends("applied")
	acctest.Equal(t, "requests", len(f.Requests()), f.Count(http.MethodGet, runPath))
}

func TestHundredWaitsLeaveRoomForOtherWork(t *testing.T) {
	const runs, reads = 100, 50
	// At a higher rate, a busy machine and not the limiter would decide what goes first.
	env := acctest.NewSandbox(t, func(o *sandbox.Options) { o.Rate = 150 })
	hold, release := sandbox.HoldAt("planning")
	env.Sandbox.ScriptAllRuns(sandbox.RunScript{Hold: hold})
	f, client := fixture{env, env.RunnableWorkspace("app")}, env.Client()
	var waits []func() outcome
	for range runs {
		waits = append(waits, f.startWith(t.Context(), client, runner.Request{Mode: runner.ModePlan}))
	}
	acctest.Eventually(t, "all have started", func() bool { return f.Count(http.MethodPost, "/runs$") >= runs })
	acctest.Equal(t, "run lists", f.Count(http.MethodGet, runListPath), 1)

	f.Sandbox.ResetRequests()
	for range reads {
		if _, err := client.Workspaces().Status(t.Context(), f.workspace); err != nil {
			t.Fatal(err)
		}
	}
	// If reads queued behind polls, each would wait for all hundred.
	if polls := f.Count(http.MethodGet, runPath); polls > reads*runs/5 {
		t.Errorf("%d polls went ahead of %d reads", polls, reads)
	}
	release()
	for _, wait := range waits {
		wait().ends("planned_and_finished")
	}
	refused := 0
	for _, request := range f.Requests() {
		if request.Status == http.StatusTooManyRequests {
			refused++
		}
	}
	t.Logf("%d of %d requests were over the limit", refused, len(f.Requests()))
	if refused > len(f.Requests())/20 {
		t.Error("the waits did not keep to the rate limit")
	}
}
