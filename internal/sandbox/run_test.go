package sandbox_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

func archive(files map[string]string, extra ...tar.Header) io.Reader {
	var buffer bytes.Buffer
	zipped := gzip.NewWriter(&buffer)
	entries := tar.NewWriter(zipped)
	for name, content := range files {
		check(entries.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(content))}))
		must(io.WriteString(entries, content))
	}
	for _, header := range extra {
		check(entries.WriteHeader(&header))
	}
	check(entries.Close())
	check(zipped.Close())
	return &buffer
}

func (f *fixture) eventually(what string, condition func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(3 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatalf("timed out waiting for %s", what)
		}
	}
}

func (f *fixture) upload(w *tfe.Workspace, content io.Reader) *tfe.ConfigurationVersion {
	ctx := f.t.Context()
	cv := must(f.api.ConfigurationVersions.Create(ctx, w.ID, tfe.ConfigurationVersionCreateOptions{AutoQueueRuns: new(false)}))
	check(f.api.ConfigurationVersions.UploadTarGzip(ctx, cv.UploadURL, content))
	f.eventually("processing", func() bool {
		cv = must(f.api.ConfigurationVersions.Read(ctx, cv.ID))
		return cv.Status != tfe.ConfigurationPending
	})
	return cv
}

// scripted returns a workspace with code, whose runs follow the scripts and then the zero one.
func (f *fixture) scripted(name string, scripts ...sandbox.RunScript) *tfe.Workspace {
	f.ScriptAllRuns(sandbox.RunScript{})
	f.ScriptRuns(name, scripts...)
	w := f.workspace(name)
	f.upload(w, archive(nil))
	return w
}

func (f *fixture) run(w *tfe.Workspace, options tfe.RunCreateOptions) *tfe.Run {
	options.Workspace = &tfe.Workspace{ID: w.ID}
	return must(f.api.Runs.Create(f.t.Context(), options))
}

func (f *fixture) reach(r *tfe.Run, status tfe.RunStatus) *tfe.Run {
	f.t.Helper()
	f.eventually(string(status), func() bool {
		r = must(f.api.Runs.ReadWithOptions(f.t.Context(), r.ID, &tfe.RunReadOptions{Include: []tfe.RunIncludeOpt{tfe.RunPlan, tfe.RunApply}}))
		if r.Status != status && (r.Status == tfe.RunErrored || r.Status == tfe.RunPlannedAndFinished) {
			f.t.Fatalf("the run is %s, not %s:\n%s\n%s", r.Status, status, f.log(r.Plan.LogReadURL), f.log(r.Apply.LogReadURL))
		}
		return r.Status == status
	})
	return r
}

func (f *fixture) confirmable(r *tfe.Run) {
	f.eventually("a pause", func() bool { return must(f.api.Runs.Read(f.t.Context(), r.ID)).Actions.IsConfirmable })
}

func (f *fixture) log(url string) string {
	if url == "" {
		return ""
	}
	resp, err := f.HTTPClient().Get(url)
	check(err)
	defer func() { check(resp.Body.Close()) }()
	return string(must(io.ReadAll(resp.Body)))
}

func (f *fixture) outputs(w *tfe.Workspace) map[string]*tfe.StateVersionOutput {
	f.eventually("state processing", func() bool { return must(f.api.StateVersions.ReadCurrent(f.t.Context(), w.ID)).ResourcesProcessed })
	byName := map[string]*tfe.StateVersionOutput{}
	for _, o := range must(f.api.StateVersionOutputs.ReadCurrent(f.t.Context(), w.ID)).Items {
		byName[o.Name] = o
	}
	return byName
}

var autoApply = tfe.RunCreateOptions{AutoApply: new(true)}

func TestQueueLockAndActions(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := f.scripted("app")
	head, second, third := f.run(w, tfe.RunCreateOptions{}), f.run(w, tfe.RunCreateOptions{}), f.run(w, autoApply)
	f.confirmable(head)
	f.reach(f.run(w, tfe.RunCreateOptions{PlanOnly: new(true)}), tfe.RunPlannedAndFinished)

	locked := must(f.api.Workspaces.ReadByID(ctx, w.ID))
	equal(t, "lock holder", locked.LockedBy.Run.ID, head.ID)
	equal(t, "current run", locked.CurrentRun.ID, head.ID)
	refused(t, f.api.Runs.Apply(ctx, second.ID, tfe.RunApplyOptions{}), "transition not allowed")
	refused(t, f.api.Runs.Cancel(ctx, head.ID, tfe.RunCancelOptions{}), "transition not allowed")

	check(f.api.Runs.Discard(ctx, second.ID, tfe.RunDiscardOptions{}))
	check(f.api.Runs.Apply(ctx, head.ID, tfe.RunApplyOptions{}))
	refused(t, f.api.Runs.Apply(ctx, head.ID, tfe.RunApplyOptions{}), "transition not allowed")
	f.reach(second, tfe.RunDiscarded)
	third = f.reach(third, tfe.RunApplied)
	f.outputs(w)
	state := must(f.api.StateVersions.ReadCurrent(ctx, w.ID))
	equal(t, "the state's run", state.Run.ID, third.ID)
	f.expect("GET", "applies/"+third.Apply.ID, "", 200, state.ID)
	equal(t, "resources", must(f.api.Workspaces.ReadByID(ctx, w.ID)).ResourceCount, 2)
	refused(t, f.api.Workspaces.SafeDeleteByID(ctx, w.ID), tfe.ErrWorkspaceNotSafeToDelete.Error())

	listed := must(f.api.Runs.List(ctx, w.ID, nil)).Items
	equal(t, "runs other than plans", len(listed), 3)
	equal(t, "newest run", listed[0].ID, third.ID)
	equal(t, "organization's runs",
		len(must(f.api.Runs.ListForOrganization(ctx, org, &tfe.RunListForOrganizationOptions{StatusGroup: "final"})).Items), 4)

	equal(t, "destroyed",
		f.reach(f.run(w, tfe.RunCreateOptions{AutoApply: new(true), IsDestroy: new(true)}), tfe.RunApplied).Plan.ResourceDestructions, 2)
	f.outputs(w)
	check(f.api.Workspaces.SafeDeleteByID(ctx, w.ID))
}

func TestScriptedStatusesAndOverrides(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	hold, release := sandbox.HoldAt("planned")
	w := f.scripted("app", sandbox.RunScript{
		AfterPlan: []string{"planned", "unheard_of", "post_plan_awaiting_decision", "policy_override"}, ConfirmAt: "policy_checked", Hold: hold,
		PlanLog: "text", FailApply: true,
	})
	r := f.reach(f.run(w, tfe.RunCreateOptions{}), tfe.RunPlanned)
	equal(t, "confirmable while passing", r.Actions.IsConfirmable, false)
	equal(t, "log", f.log(r.Plan.LogReadURL), "\x02text\x03")
	equal(t, "part of the log", f.log(r.Plan.LogReadURL+"?offset=2&limit=2"), "ex")
	release()
	must(f.api.TaskStages.Override(ctx, f.reach(r, tfe.RunPostPlanAwaitingDecision).TaskStages[0].ID, tfe.TaskStageOverrideOptions{}))
	must(f.api.PolicyChecks.Override(ctx, f.reach(r, tfe.RunPolicyOverride).PolicyChecks[0].ID))
	f.confirmable(r)
	check(f.api.Runs.Apply(ctx, r.ID, tfe.RunApplyOptions{}))
	equal(t, "apply", f.reach(r, tfe.RunErrored).Apply.Status, tfe.ApplyErrored)
}

func TestCancelAndForceCancel(t *testing.T) {
	f, ctx := start(t, sandbox.Options{ForceCancelDelay: time.Nanosecond}), t.Context()
	hold, _ := sandbox.HoldAt("applying")
	w := f.scripted("app", sandbox.RunScript{Hold: hold}, sandbox.RunScript{Hold: hold, IgnoreCancel: true})
	r := f.reach(f.run(w, autoApply), tfe.RunApplying)
	check(f.api.Runs.Cancel(ctx, r.ID, tfe.RunCancelOptions{}))
	equal(t, "apply", f.reach(r, tfe.RunCanceled).Apply.Status, tfe.ApplyCanceled)

	r = f.reach(f.run(w, autoApply), tfe.RunApplying)
	refused(t, f.api.Runs.ForceCancel(ctx, r.ID, tfe.RunForceCancelOptions{}), "transition not allowed")
	check(f.api.Runs.Cancel(ctx, r.ID, tfe.RunCancelOptions{}))
	check(f.api.Runs.ForceCancel(ctx, r.ID, tfe.RunForceCancelOptions{}))
	equal(t, "locked", must(f.api.Workspaces.ReadByID(ctx, w.ID)).Locked, false)
}

func TestSavedPlanGoesStale(t *testing.T) {
	f := start(t, sandbox.Options{})
	w := f.scripted("app")
	saved := tfe.RunCreateOptions{SavePlan: new(true), AutoApply: new(true)}
	used, stale := f.run(w, saved), f.run(w, saved)
	f.confirmable(used)
	f.confirmable(stale)
	check(f.api.Runs.Apply(t.Context(), used.ID, tfe.RunApplyOptions{}))
	f.reach(used, tfe.RunApplied)
	f.reach(stale, tfe.RunDiscarded)
}

func TestRunTriggerFollowsItsOwnAutoApply(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	source, target := f.scripted("source"), f.scripted("target")
	must(f.api.Workspaces.UpdateByID(ctx, target.ID, tfe.WorkspaceUpdateOptions{AutoApply: new(true)}))
	must(f.api.RunTriggers.Create(ctx, target.ID, tfe.RunTriggerCreateOptions{Sourceable: &tfe.Workspace{ID: source.ID}}))
	f.reach(f.run(source, autoApply), tfe.RunApplied)
	f.confirmable(must(f.api.Workspaces.ReadByID(ctx, target.ID)).CurrentRun)
}

func TestPausedAgentsKeepRunsQueued(t *testing.T) {
	f, ctx := start(t, sandbox.Options{}), t.Context()
	w := f.scripted("app")
	pool := must(f.api.AgentPools.Create(ctx, org, tfe.AgentPoolCreateOptions{Name: new("pool")}))
	must(f.api.Workspaces.UpdateByID(ctx, w.ID, tfe.WorkspaceUpdateOptions{ExecutionMode: new("agent"), AgentPoolID: &pool.ID}))
	f.PauseAgents(true)
	r := f.reach(f.run(w, autoApply), tfe.RunPlanQueued)
	for name, want := range map[string]int{"pool": 1, "other": 0} {
		options := &tfe.RunListForOrganizationOptions{AgentPoolNames: name, Status: "plan_queued"}
		equal(t, "runs of "+name, len(must(f.api.Runs.ListForOrganization(ctx, org, options)).Items), want)
	}
	f.PauseAgents(false)
	f.reach(r, tfe.RunApplied)
}

func TestRunDuringIngress(t *testing.T) {
	f := start(t, sandbox.Options{ProcessingDelay: time.Hour})
	create := func(w *tfe.Workspace) (*tfe.Run, error) {
		return f.api.Runs.Create(t.Context(), tfe.RunCreateOptions{Workspace: &tfe.Workspace{ID: w.ID}})
	}
	_, err := create(f.workspace("empty"))
	refused(t, err, "Configuration version is missing")

	f.AddRepository("acme/app", map[string]string{"main.tf": ""})
	w := must(f.api.Workspaces.Create(t.Context(), org, tfe.WorkspaceCreateOptions{
		Name: new("app"), VCSRepo: &tfe.VCSRepoOptions{Identifier: new("acme/app"), OAuthTokenID: new(f.OAuthTokenID())},
	}))
	_, err = create(w)
	refused(t, err, "still being processed")
	f.SetQuirks(sandbox.Quirks{DuringIngress: sandbox.IngressMissing})
	_, err = create(w)
	refused(t, err, "is missing")
	f.SetQuirks(sandbox.Quirks{DuringIngress: sandbox.IngressAcceptsRun})
	f.reach(must(create(w)), tfe.RunFetching)
}

func TestUnsafeArchivesAreRefused(t *testing.T) {
	f := start(t, sandbox.Options{MaxUploadBytes: 1024})
	w := f.workspace("app")
	for text, content := range map[string]io.Reader{
		"not a gzip":    strings.NewReader("plain"),
		"is outside":    archive(map[string]string{"../main.tf": ""}),
		"leads outside": archive(nil, tar.Header{Typeflag: tar.TypeSymlink, Name: "a/link", Linkname: "../../elsewhere"}),
	} {
		cv := f.upload(w, content)
		equal(t, fmt.Sprintf("%q has %q", cv.ErrorMessage, text), cv.Status == tfe.ConfigurationErrored &&
			strings.Contains(cv.ErrorMessage, text), true)
	}
	cv := must(f.api.ConfigurationVersions.Create(t.Context(), w.ID, tfe.ConfigurationVersionCreateOptions{}))
	refused(t, f.api.ConfigurationVersions.UploadTarGzip(t.Context(), cv.UploadURL, bytes.NewReader(make([]byte, 1025))), "413")
}
