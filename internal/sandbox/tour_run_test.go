package sandbox_test

import (
	"bytes"
	"compress/gzip"
	"io"

	tfe "github.com/hashicorp/go-tfe"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

var _ = registerTour((*fixture).tourRuns)

func (f *fixture) tourRuns() {
	api, ctx := f.api, f.t.Context()
	hold, _ := sandbox.HoldAt("planning")
	w := f.scripted("running",
		sandbox.RunScript{
			AfterPlan: []string{"post_plan_awaiting_decision", "policy_override"}, FailedPolicy: "strict",
			Outputs: map[string]sandbox.Output{"a": {Value: `[1]`}},
		},
		sandbox.RunScript{Hold: hold, IgnoreCancel: true})
	old := must(api.ConfigurationVersions.List(ctx, w.ID, &tfe.ConfigurationVersionListOptions{ListOptions: page})).Items[0]
	cv := f.upload(w, archive(nil))
	must(api.ConfigurationVersions.Download(ctx, cv.ID))
	check(api.ConfigurationVersions.Archive(ctx, old.ID))

	r := f.run(w, tfe.RunCreateOptions{
		ConfigurationVersion: &tfe.ConfigurationVersion{ID: cv.ID}, Message: new("text"), AutoApply: new(false),
		TargetAddrs: []string{"a.b"}, Variables: []*tfe.RunVariable{{Key: "a", Value: "1"}},
	})
	stage := f.reach(r, tfe.RunPostPlanAwaitingDecision).TaskStages[0].ID
	f.get("task-stages/"+stage+"?include=task_results", "runs/"+r.ID+"/task-stages")
	evaluation := must(api.PolicyEvaluations.List(ctx, stage, nil)).Items[0].ID
	equal(f.t, "the failed policy", must(api.PolicySetOutcomes.List(ctx, evaluation, nil)).Items[0].Outcomes[2].PolicyName, "strict")
	must(api.TaskStages.Override(ctx, stage, tfe.TaskStageOverrideOptions{Comment: new("why")}))
	policy := f.reach(r, tfe.RunPolicyOverride).PolicyChecks[0].ID
	f.get("policy-checks/"+policy, "policy-checks/"+policy+"/output", "runs/"+r.ID+"/policy-checks")
	must(api.PolicyChecks.Override(ctx, policy))
	f.confirmable(r)
	check(api.Runs.Apply(ctx, r.ID, tfe.RunApplyOptions{Comment: new("go")}))
	f.reach(r, tfe.RunApplied)
	run, plan := "runs/"+r.ID, "plans/"+r.Plan.ID
	f.get(run+"/plan", run+"/apply", run+"/plan/json-output", run+"/run-events", run+
		"/configuration-version", run+"?include=workspace,task_stages",
		plan, plan+"/json-output", plan+"/json-output-redacted", "applies/"+
			r.Apply.ID, "organizations/sandbox/runs/queue", "organizations/sandbox/capacity")
	f.outputs(w)
	must(api.Comments.Create(ctx, r.ID, tfe.CommentCreateOptions{Body: "seen"}))
	equal(f.t, "comments", len(must(api.Comments.List(ctx, r.ID)).Items), 3)
	f.tourAssessment(w)
	f.get("workspaces/" + w.ID + "?include=current_run.plan,outputs,current_state_version,current_configuration_version")
	must(api.Runs.List(ctx, w.ID, &tfe.RunListOptions{
		ListOptions: page, Operation: "plan_and_apply,plan_only", Status: "applied", Search: "text",
	}))
	must(api.Runs.ListForOrganization(ctx, org, &tfe.RunListForOrganizationOptions{
		ListOptions: page, StatusGroup: "final", AgentPoolNames: "pool",
	}))
	must(api.Runs.ListForOrganization(ctx, org, &tfe.RunListForOrganizationOptions{
		WorkspaceNames: "running", Include: []tfe.RunIncludeOpt{tfe.RunWorkspace},
	}))

	r = f.reach(f.run(w, autoApply), tfe.RunPlanning)
	check(api.Runs.Cancel(ctx, r.ID, tfe.RunCancelOptions{}))
	check(api.Runs.ForceCancel(ctx, r.ID, tfe.RunForceCancelOptions{}))
	f.reach(r, tfe.RunCanceled)
	ahead, behind := f.run(w, tfe.RunCreateOptions{}), f.run(w, tfe.RunCreateOptions{})
	f.confirmable(ahead)
	check(api.Runs.ForceExecute(ctx, behind.ID))
	f.reach(ahead, tfe.RunDiscarded)
	f.confirmable(behind)
	check(api.Runs.Discard(ctx, behind.ID, tfe.RunDiscardOptions{}))
}

func (f *fixture) tourAssessment(w *tfe.Workspace) {
	path := "workspaces/" + w.ID
	f.expect("POST", path+"/actions/assess", "", 409, "not enabled")
	must(f.api.Workspaces.UpdateByID(f.t.Context(), w.ID, tfe.WorkspaceUpdateOptions{AssessmentsEnabled: new(true)}))
	f.ScriptAssessment(w.Name, sandbox.RunScript{Changes: &sandbox.Changes{Change: 2}})
	f.expect("POST", path+"/actions/assess", "", 200, "")
	var result struct{ Data struct{ ID string } }
	for result.Data.ID == "" {
		_ = must(f.api.NewRequest("GET", path+"/current-assessment-result", nil)).DoJSON(f.t.Context(), &result)
	}
	f.expect("GET", "assessment-results/"+result.Data.ID, "", 200, `"resources-drifted":2`)
	f.get("assessment-results/"+result.Data.ID+"/json-output", path+"?include=current_assessment_result")
}

var _ = registerTour((*fixture).tourRunRecords)

func (f *fixture) tourRunRecords() {
	api, ctx := f.api, f.t.Context()
	must(api.Organizations.Update(ctx, org, tfe.OrganizationUpdateOptions{CostEstimationEnabled: new(true)}))
	w := f.scripted("recorded", sandbox.RunScript{Changes: &sandbox.Changes{Add: 2}})
	r := f.run(w, tfe.RunCreateOptions{})
	estimate := "cost-estimates/" + r.CostEstimate.ID
	f.confirmable(r)
	f.expect("GET", estimate, "", 200, `"resources-count":2,"matched-resources-count":0`)
	f.expect("GET", estimate+"/output", "", 200, "no prices")

	options := tfe.PlanExportCreateOptions{Plan: &tfe.Plan{ID: r.Plan.ID}, DataType: new(tfe.PlanExportSentinelMockBundleV0)}
	export := must(api.PlanExports.Create(ctx, options))
	f.expect("GET", "plans/"+r.Plan.ID, "", 200, export.ID)
	f.get("plan-exports/" + export.ID)
	bundle := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(api.PlanExports.Download(ctx, export.ID)))))))
	equal(f.t, "changes by address", bytes.Contains(bundle, []byte(`resource_changes = {"terraform_data.scripted_0":`)), true)
	_, err := api.PlanExports.Create(ctx, options)
	equal(f.t, "a second export is refused", err != nil, true)
	check(api.PlanExports.Delete(ctx, export.ID))

	check(api.Runs.Apply(ctx, r.ID, tfe.RunApplyOptions{Comment: new("approved")}))
	r = f.reach(r, tfe.RunApplied)
	equal(f.t, "confirmed by", r.ConfirmedBy.ID, r.CreatedBy.ID)
	f.expect("GET", "comments/"+r.Comments[0].ID, "", 200, r.RunEvents[1].ID)
	f.expect("GET", "run-events/"+r.RunEvents[1].ID+"?include=actor,comment", "", 200, "approved")
	f.outputs(w)
	f.expect("GET", "workspaces/"+w.ID+"/resources?q=scripted_1", "", 200, `"address":"terraform_data.scripted_1"`)

	r = f.reach(f.run(w, tfe.RunCreateOptions{PlanOnly: new(true), TargetAddrs: []string{"a.b"}}), tfe.RunPlannedAndFinished)
	f.expect("GET", "runs/"+r.ID+"?include=cost_estimate", "", 200, `"status":"skipped_due_to_targeting"`)
}
