package module

import (
	"context"
	"crypto/rand"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type moduleResource struct{ tfkit.Resource[*api.Client] }

// ModifyPlan decides whether an update runs, and tells Update by leaving the results unknown.
func (r *moduleResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	var prior model
	if !req.State.Raw.IsNull() {
		prior, _ = tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	}
	runkit.WarnOfDestroy(ctx, r.Client, prior.workspaceToDestroy(), req, resp)
	if req.State.Raw.IsNull() || req.Plan.Raw.IsNull() {
		return
	}
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}

	plan.Results = prior.Results
	if plan.mayDiffer(ctx, prior.Keys) || loadHistory(ctx, req.Private).Diverged || runkit.RerunDue(ctx, req.Private, prior.Behaviour, plan.Behaviour) {
		plan.Results = unknownResults
	}
	if !plan.WorkspaceID.Equal(prior.WorkspaceID) {
		resp.Diagnostics.AddAttributeWarning(path.Root("workspace_id"), "The module's resources do not move with it",
			"If workspace_id changes, the module runs anew in the other workspace. Nothing is destroyed: whatever "+
				prior.WorkspaceID.ValueString()+" manages stays there, and deletion_policy no longer covers it.")
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, &plan)...)
}

// Create saves nothing after a failure. Terraform would taint it, and replacing a tainted module
// would start a destroy run. The next create finds an unfinished run by its key.
func (r *moduleResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	if plan.Results, ok = r.run(ctx, plan, history{}, "create", resp.Private, &resp.Diagnostics); ok {
		plan.ID = types.StringValue("module-" + rand.Text()[:16])
		tfkit.Save(ctx, &resp.State, nil, plan, &resp.Diagnostics)
	}
}

func (r *moduleResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	result, ok := runkit.Refresh(ctx, r.Client, runkit.Record{
		WorkspaceID: state.WorkspaceID.ValueString(), RunID: state.RunID.ValueString(), Status: state.Status.ValueString(),
		RerunAfter: state.RerunAfter, HasOutputs: !state.Outputs.IsNull(),
	}, resp)
	state.hideCredentials(&resp.Diagnostics)
	if !ok {
		return
	}
	state.HTMLURL = types.StringValue(result.URL)
	if result.ID != "" {
		state.Results = r.results(ctx, state.Keys, result, &resp.Diagnostics)
	}
	tfkit.Save(ctx, &resp.State, nil, state, &resp.Diagnostics)
}

func (r *moduleResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, _ := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	if plan.RunID.IsUnknown() {
		past := loadHistory(ctx, req.Private)
		if len(past.Names) == 0 {
			past = past.named(prior.Name.ValueString())
		}
		plan.Results, ok = r.run(ctx, plan, past, "update", resp.Private, &resp.Diagnostics)
	}
	if !ok {
		// The old keys make the next plan try again. A failure may withdraw consent to a destroy, never give it.
		if plan.workspaceToDestroy() != "" {
			plan.DeletionPolicy = prior.DeletionPolicy
		}
		plan.Keys, plan.Results = prior.Keys, prior.Results
	}
	tfkit.Save(ctx, &resp.State, nil, plan, &resp.Diagnostics)
}

func (r *moduleResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	if state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics); ok && state.workspaceToDestroy() != "" {
		runkit.Destroy(ctx, r.Client, state.workspaceToDestroy(), state.Attendance, &resp.Diagnostics)
		state.hideCredentials(&resp.Diagnostics)
	}
}
