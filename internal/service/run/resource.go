package run

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type runResource struct{ tfkit.Resource[*api.Client] }

// unseenRuns carries a run whose end was never seen from the Delete of its tainted record to the
// Create that replaces it, which Terraform tells nothing of the old one. It maps a request's mark to a run's ID.
var unseenRuns sync.Map

func (*runResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if config, ok := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics); ok {
		config.validate(config.Attendance, &resp.Diagnostics)
	}
}

func (*runResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.State.Raw.IsNull() || req.Plan.Raw.IsNull() {
		return
	}
	prior, _ := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	changed := plan.changedKeys(ctx, prior)
	if runkit.RerunDue(ctx, req.Private, prior.Behaviour, plan.Behaviour) || runkit.UnseenRun(ctx, req.Private) != "" {
		changed = append(changed, "id")
	} else if len(changed) > 0 && awaitsKeys(ctx, req.Private) && !slices.Contains(changed, "workspace_id") {
		resp.Diagnostics.AddWarning("No run will start for these keys", "Run "+prior.ID.ValueString()+" was imported or moved, so it takes on "+
			"the first values given to it ("+strings.Join(changed, ", ")+") without running. Later changes start a run. To run now, use -replace.")
		changed = nil
	}

	plan.Outcome = prior.Outcome
	for _, name := range changed {
		plan.Outcome = unknownOutcome
		resp.RequiresReplace.Append(path.Root(name))
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, &plan)...)
}

func (r *runResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, _ := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	request, ok := plan.keyedRequest(ctx, &resp.Diagnostics)
	if !ok {
		return
	}
	if id, found := unseenRuns.LoadAndDelete(request.Mark()); found {
		request.ResumeID, _ = id.(string)
	}
	bounded, cancel := plan.WithTimeout(ctx, "create")
	defer cancel()
	result, ok := runkit.Run(bounded, r.Client, request, resp.Private, &resp.Diagnostics)
	// Of the failures, only a run that may still be going is worth a tainted record.
	if !ok && (result.ID == "" || result.Finished()) {
		return
	}
	outputs, _ := runkit.Outputs(ctx, r.Client, result, nil, &resp.Diagnostics)
	plan.Outcome = newOutcome(result, outputs)
	tfkit.Save(ctx, &resp.State, resp.Identity, plan, &resp.Diagnostics)
}

func (r *runResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	result, ok := runkit.Refresh(ctx, r.Client, runkit.Record{
		WorkspaceID: state.WorkspaceID.ValueString(), RunID: state.ID.ValueString(), Status: state.Status.ValueString(),
		RerunAfter: state.RerunAfter, HasOutputs: !state.Outputs.IsNull(),
	}, resp)
	if !ok {
		return
	}
	state.HTMLURL = tfkit.NullIfBlank(result.URL)
	// A run that was given up on keeps its last status, which is how Delete knows to hand it on.
	if result.ID != "" && runkit.UnseenRun(ctx, resp.Private) == "" {
		outputs, _ := runkit.Outputs(ctx, r.Client, result, nil, &resp.Diagnostics)
		state.Outcome = newOutcome(result, outputs)
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, state, &resp.Diagnostics)
}

// Update sends nothing: whatever changes in place concerns only later runs.
func (*runResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, _ := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	if len(plan.changedKeys(ctx, prior)) > 0 {
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, keyedKey, []byte("true"))...)
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, plan, &resp.Diagnostics)
}

// Delete sends nothing either: the run stays in the workspace's history.
func (*runResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state, _ := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	request, ok := state.keyedRequest(ctx, &resp.Diagnostics)
	// Terraform withholds a tainted object's private state, so the status has to tell.
	if status := state.Status.ValueString(); ok && !request.Detach && status != "" && !api.RunSucceeded(status) && !api.RunFailed(status) {
		unseenRuns.Store(request.Mark(), state.ID.ValueString())
	}
}
