package run

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type runResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure      = (*runResource)(nil)
	_ resource.ResourceWithIdentity       = (*runResource)(nil)
	_ resource.ResourceWithImportState    = (*runResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*runResource)(nil)
	_ resource.ResourceWithMoveState      = (*runResource)(nil)
	_ resource.ResourceWithValidateConfig = (*runResource)(nil)
)

// unseen is the fact that carries a run whose end was never seen from the Delete of its tainted
// record to the Create that replaces it, which Terraform tells nothing of the old one.
func unseen(request runner.Request) string { return "an unseen run of " + request.Mark() }

func (r *runResource) infrastructure(m model) runkit.Infrastructure {
	return runkit.Infrastructure{Client: r.Client, TypeName: r.TypeName, WorkspaceID: m.WorkspaceID.ValueString()}
}

func (*runResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if config, ok := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics); ok {
		config.validate(config.RunSettings, &resp.Diagnostics)
	}
}

func (r *runResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, _ := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	plan.RunSettings = plan.Approved(ctx, req.Config, &resp.Diagnostics)
	request, ok := plan.keyedRequest(ctx, &resp.Diagnostics)
	if !ok {
		return
	}
	if ids := r.Client.Ledger().Details(unseen(request)); len(ids) > 0 {
		request.ResumeID = ids[0]
	}
	bounded, cancel := plan.WithTimeout(ctx, "create")
	defer cancel()
	if plan.applies() {
		r.infrastructure(plan).Claim(bounded)
	}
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
		CodeID: state.ConfigurationVersionID.ValueString(), Applies: state.applies(), HasOutputs: !state.Outputs.IsNull(),
		RecordSettings: state.RecordSettings,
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
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, keysGivenMark, []byte("true"))...)
	}
	tfkit.Save(ctx, &resp.State, resp.Identity, plan, &resp.Diagnostics)
}

// Delete destroys nothing: the run stays in the workspace's history.
func (r *runResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state, _ := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	request, ok := state.keyedRequest(ctx, &resp.Diagnostics)
	if !ok {
		return
	}
	// Terraform withholds a tainted object's private state, so the status has to tell.
	if status := state.Status.ValueString(); !request.Detach && status != "" && !api.RunSucceeded(status) && !api.RunFailed(status) {
		r.Client.Ledger().Announce(unseen(request), state.ID.ValueString())
		return
	}
	ctx, cancel := state.WithTimeout(ctx, "create")
	defer cancel()
	runkit.Retire(ctx, r.Client, state.ID.ValueString(), request, &resp.Diagnostics)
}
