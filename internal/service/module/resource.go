package module

import (
	"context"
	"crypto/rand"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

type moduleResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure      = (*moduleResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*moduleResource)(nil)
	_ resource.ResourceWithValidateConfig = (*moduleResource)(nil)
)

func (r *moduleResource) infrastructure(m model) runkit.Infrastructure {
	return runkit.Infrastructure{Client: r.Client, TypeName: r.TypeName, WorkspaceID: m.WorkspaceID.ValueString()}
}

// ValidateConfig checks what is known. Terraform calls it again during the apply.
func (*moduleResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if config, ok := tfkit.Load[model](ctx, req.Config, &resp.Diagnostics); ok {
		config.RunSettings.Validate(runner.ModeApply, &resp.Diagnostics)
		config.Call.Validate(ctx, path.Empty(), &resp.Diagnostics)
	}
}

// ModifyPlan decides whether an update runs, and tells Update by leaving the results unknown.
func (r *moduleResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	var prior model
	if !req.State.Raw.IsNull() {
		prior, _ = tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	}
	if req.Plan.Raw.IsNull() {
		r.infrastructure(prior).PlanDelete(ctx, prior.destroys(), resp)
		return
	}
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}

	if req.State.Raw.IsNull() {
		r.infrastructure(plan).PlanClaim(&resp.Diagnostics)
		plan.WarnOfPerson(ctx, r.Client, plan.WorkspaceID, &resp.Diagnostics)
		return
	}
	r.infrastructure(plan).PlanKeep(&resp.Diagnostics)
	plan.Results = prior.Results
	if plan.mayDiffer(ctx, prior.Keys) || loadHistory(ctx, req.Private).Diverged ||
		runkit.RerunDue(ctx, req.Private, prior.RecordSettings, plan.RecordSettings) || r.plansToMoveCode(ctx, prior, req, resp) {
		plan.Results = unknownResults
		r.infrastructure(plan).PlanClaim(&resp.Diagnostics)
		plan.WarnOfPerson(ctx, r.Client, plan.WorkspaceID, &resp.Diagnostics)
	}
	if !plan.WorkspaceID.Equal(prior.WorkspaceID) {
		resp.Diagnostics.AddAttributeWarning(path.Root("workspace_id"), "The module's resources do not move with it",
			"If workspace_id changes, the module runs anew in the other workspace. Nothing is destroyed: whatever "+
				prior.WorkspaceID.ValueString()+" manages stays there, and deletion_policy no longer covers it.")
	}
	resp.Diagnostics.Append(resp.Plan.Set(ctx, &plan)...)
}

// Create saves nothing after a failure. Terraform would taint it, and replacing a tainted module
// would start a destroy run. The next create finds a lost run by its key.
func (r *moduleResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	if !ok {
		return
	}
	plan.RunSettings = plan.Approved(ctx, req.Config, &resp.Diagnostics)
	if plan.Results, ok = r.run(ctx, plan, history{}, nil, "create", resp.Private, &resp.Diagnostics); ok {
		plan.ID = types.StringValue("module-" + rand.Text()[:16])
		tfkit.Save(ctx, &resp.State, nil, plan, &resp.Diagnostics)
	}
}

func (r *moduleResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	ctx = state.HidingSecrets(ctx)
	result, ok := runkit.Refresh(ctx, r.Client, runkit.Record{
		WorkspaceID: state.WorkspaceID.ValueString(), RunID: state.RunID.ValueString(), Status: state.Status.ValueString(),
		CodeID: state.ConfigurationVersionID.ValueString(), Applies: true, HasOutputs: !state.Outputs.IsNull(),
		RecordSettings: state.RecordSettings,
	}, resp)
	if !ok {
		return
	}
	loadHistory(ctx, req.Private).seenIn(result.Workspace).save(ctx, resp.Private, &resp.Diagnostics)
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
		plan.RunSettings = plan.Approved(ctx, req.Config, &resp.Diagnostics)
		past := loadHistory(ctx, req.Private)
		if len(past.Names) == 0 {
			past.Names = prior.Renamed(nil)
		}
		plan.Results, ok = r.run(ctx, plan, past, []string{prior.RunID.ValueString()}, "update", resp.Private, &resp.Diagnostics)
	}
	if !ok {
		// The old keys make the next plan try again. A failure may withdraw consent to a destroy, never give it.
		if plan.destroys() {
			plan.DeletionPolicy = prior.DeletionPolicy
		}
		plan.Keys, plan.Results = prior.Keys, prior.Results
	}
	tfkit.Save(ctx, &resp.State, nil, plan, &resp.Diagnostics)
}

func (r *moduleResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	ctx, cancel := state.WithTimeout(state.HidingSecrets(ctx), "delete")
	defer cancel()
	r.leaveCodeInPlace(ctx, state, loadHistory(ctx, req.Private), &resp.Diagnostics)
	if state.destroys() && !resp.Diagnostics.HasError() {
		r.infrastructure(state).Destroy(ctx, state.RunSettings, req, resp)
	}
	if !resp.Diagnostics.HasError() {
		runkit.Retire(ctx, r.Client, state.RunID.ValueString(), runner.Request{
			Behaviour: state.Options(), WorkspaceID: state.WorkspaceID.ValueString(),
			ConfigurationVersionID: state.ConfigurationVersionID.ValueString(),
		}, &resp.Diagnostics)
	}
}
