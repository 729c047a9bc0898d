package teardown

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// teardownResource has no object on the server. Its Create and Update cannot fail and it never
// asks to be replaced, since a taint or a replacement would start a destroy run.
type teardownResource struct{ tfkit.Resource[*api.Client] }

var (
	_ resource.ResourceWithConfigure  = (*teardownResource)(nil)
	_ resource.ResourceWithModifyPlan = (*teardownResource)(nil)
)

type model struct {
	WorkspaceID types.String `tfsdk:"workspace_id"`
	WhenBlocked types.String `tfsdk:"when_blocked"`
	Timeouts    types.Object `tfsdk:"timeouts"`
}

func (*teardownResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Creating this does nothing. Destroying it, removing it, `-replace` and taint all start a destroy run, " +
			"which destroys everything that the workspace manages. Make it depend on the variables and code that a destroy run needs, " +
			"and make the `hcptf_run` depend on it, so that it also covers a first run that fails halfway.",
		Attributes: map[string]schema.Attribute{
			"workspace_id": tfkit.RequiredString("ID of the workspace to empty. Changing it never replaces the resource: "+
				"the old workspace is left as it is, and the new one is emptied in the end.", tfkit.ID("ws-")),
			"when_blocked": runkit.WhenBlockedAttribute(),
			"timeouts":     runkit.TimeoutsAttribute("delete"),
		},
	}
}

func (r *teardownResource) infrastructure(m model) runkit.Infrastructure {
	return runkit.Infrastructure{Client: r.Client, TypeName: r.TypeName, WorkspaceID: m.WorkspaceID.ValueString()}
}

func (r *teardownResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	var prior model
	if !req.State.Raw.IsNull() {
		prior, _ = tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
	}
	if req.Plan.Raw.IsNull() {
		r.infrastructure(prior).PlanDelete(ctx, true, resp)
		return
	}
	plan, ok := tfkit.Load[model](ctx, req.Plan, &resp.Diagnostics)
	switch {
	case !ok:
	case plan.WorkspaceID.Equal(prior.WorkspaceID):
		r.infrastructure(plan).PlanKeep(&resp.Diagnostics)
	case req.State.Raw.IsNull():
		r.infrastructure(plan).PlanClaim(&resp.Diagnostics)
	default:
		r.infrastructure(plan).PlanClaim(&resp.Diagnostics)
		resp.Diagnostics.AddAttributeWarning(path.Root("workspace_id"), "A changed workspace_id destroys nothing", fmt.Sprintf(
			"If workspace_id changes, whatever %s manages is left as it is, and destroying this resource will empty the new workspace instead.",
			prior.WorkspaceID.ValueString()))
	}
}

func (r *teardownResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.claim(ctx, req.Plan)
	resp.State.Raw = req.Plan.Raw
}

func (r *teardownResource) claim(ctx context.Context, planned tfsdk.Plan) {
	if plan, ok := tfkit.Load[model](ctx, planned, &diag.Diagnostics{}); ok {
		r.infrastructure(plan).Claim(ctx)
	}
}

// Read forgets the teardown of a workspace that is gone.
func (r *teardownResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	if state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics); ok {
		_, err := r.Client.Workspaces().Refresh(ctx, "", state.WorkspaceID.ValueString())
		tfkit.Refreshed(ctx, resp, "workspace "+state.WorkspaceID.ValueString(), err)
	}
}

func (r *teardownResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.claim(ctx, req.Plan)
	resp.State.Raw = req.Plan.Raw
}

func (r *teardownResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	if state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics); ok {
		r.infrastructure(state).Destroy(ctx, runkit.RunSettings{
			Message: types.StringValue("Destroying, as hcptf_teardown was deleted"), WhenBlocked: state.WhenBlocked, Timeouts: state.Timeouts,
		}, req, resp)
	}
}
