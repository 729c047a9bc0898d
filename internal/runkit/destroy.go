package runkit

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// Destroy empties a workspace within timeouts.delete, and reports any failure. It always waits,
// and max_resource_destructions does not apply.
func Destroy(ctx context.Context, client *api.Client, workspaceID string, attendance Attendance, diags *diag.Diagnostics) {
	ctx, cancel := attendance.WithTimeout(ctx, "delete")
	defer cancel()
	result, err := runner.Destroy(ctx, client, workspaceID, attendance.Options())
	tfkit.Failed(diags, "destroy the resources of", workspaceLabel(result.Workspace, workspaceID), err)
}

// WarnOfDestroy warns of a plan that will start a destroy run. Call it from ModifyPlan.
// workspaceID is the workspace that deleting the prior object would empty, or else blank.
// It cannot warn of -replace or taint, since Terraform plans neither as a deletion.
func WarnOfDestroy(ctx context.Context, client *api.Client, workspaceID string, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if workspaceID == "" || !req.Plan.Raw.IsNull() {
		return
	}
	w, _ := client.RefreshWorkspace(ctx, "", workspaceID) // Without a name, the ID will do.
	label := workspaceLabel(w, workspaceID)
	resp.Diagnostics.AddWarning("This plan destroys everything in "+label,
		"Deleting this resource starts a destroy run in "+label+", which destroys all the infrastructure that it manages. "+
			"To stop managing it and destroy nothing, use a removed block with destroy = false.")
}
