package run

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

func (r *runResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	switch {
	case req.Plan.Raw.IsNull():
		r.planDelete(ctx, req, resp)
	case req.State.Raw.IsNull():
		r.planCreate(ctx, req, resp)
	default:
		r.planUpdate(ctx, req, resp)
	}
}

func newRecord(request runner.Request) string { return "a new record of " + request.Mark() }

func (r *runResource) planCreate(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if ok && (plan.applies() || plan.Type.IsUnknown()) {
		r.infrastructure(plan).PlanClaim(&resp.Diagnostics)
	}
	if ok && !plan.onlyPlans() {
		plan.WarnOfPerson(ctx, r.Client, plan.WorkspaceID, &resp.Diagnostics)
	}
	if ok && len(plan.changedKeys(ctx, plan)) == 0 { // Only an unknown key differs from itself.
		request, _ := plan.keyedRequest(ctx, &resp.Diagnostics)
		r.Client.Ledger().Announce(newRecord(request))
	}
}

func (r *runResource) planDelete(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	prior, _ := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if request, ok := prior.keyedRequest(ctx, &resp.Diagnostics); ok && r.Client.Ledger().AwaitFact(ctx, newRecord(request)) {
		resp.Diagnostics.AddWarning("This looks like a move of run "+prior.ID.ValueString(), "The plan deletes its record at one address, "+
			"and creates one with the same keys at another, which starts a new run. "+tfkit.MovedBlock)
	}
}

func (r *runResource) planUpdate(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	prior, _ := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	changed := plan.changedKeys(ctx, prior)
	if runkit.RerunDue(ctx, req.Private, prior.RecordSettings, plan.RecordSettings) || runkit.UnseenRun(ctx, req.Private) != "" {
		changed = append(changed, "id")
	} else if len(changed) > 0 && awaitsKeys(ctx, req.Private) && !slices.Contains(changed, "workspace_id") {
		resp.Diagnostics.AddWarning("No run will start for these keys", "Run "+prior.ID.ValueString()+" was imported or moved, so it takes on "+
			"the first values given to it ("+strings.Join(changed, ", ")+") without running. Later changes start a run. To run now, use -replace.")
		changed = nil
	}

	if len(changed) > 0 && !plan.onlyPlans() {
		plan.WarnOfPerson(ctx, r.Client, plan.WorkspaceID, &resp.Diagnostics)
	}
	plan.Outcome = prior.Outcome
	for _, name := range changed {
		plan.Outcome = unknownOutcome
		resp.RequiresReplace.Append(path.Root(name))
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, &plan)...)
}
