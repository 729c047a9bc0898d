package runkit

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/ledger"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runner"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// Infrastructure is what a workspace manages, as one resource type holds it. Whatever runs in the
// workspace claims it, so that no destroy run of the same apply undoes that.
type Infrastructure struct {
	Client *api.Client
	// TypeName is the resource's. Only another of its type keeps the infrastructure by merely staying in state.
	TypeName string
	// WorkspaceID is blank while it is unknown.
	WorkspaceID string
}

func (i Infrastructure) subject() tfkit.Subject {
	return tfkit.Subject{
		Object: ledger.Object{Kind: "infrastructure", Name: i.WorkspaceID, ID: i.TypeName + " " + i.WorkspaceID, ParentID: i.WorkspaceID},
		Label:  "the infrastructure of " + cmp.Or(i.WorkspaceID, "a workspace"),
		Lock:   "infrastructure " + i.WorkspaceID,
	}
}

// PlanClaim enters a plan that will call Claim.
func (i Infrastructure) PlanClaim(diags *diag.Diagnostics) { i.subject().PlanCreate(i.Client, diags) }

// PlanKeep enters a plan that leaves the resource in state.
func (i Infrastructure) PlanKeep(diags *diag.Diagnostics) { i.subject().PlanKeep(i.Client, diags) }

// PlanDelete enters a deletion, and warns if that will start a destroy run. It cannot warn of
// -replace or taint, since Terraform plans neither as a deletion.
func (i Infrastructure) PlanDelete(ctx context.Context, destroys bool, resp *resource.ModifyPlanResponse) {
	if destroys {
		i.Client.Ledger().Announce(emptied(i.WorkspaceID))
	}
	if deletes := i.subject().PlanDelete(ctx, i.Client, resp); !deletes || !destroys {
		return
	}
	w, _ := i.Client.Workspaces().Refresh(ctx, "", i.WorkspaceID) // Without a name, the ID will do.
	label := workspaceLabel(w, i.WorkspaceID)
	resp.Diagnostics.AddWarning("This plan destroys everything in "+label,
		"Deleting this resource starts a destroy run in "+label+", which destroys all the infrastructure that it manages. "+
			"To stop managing it and destroy nothing, use a removed block with destroy = false.")
}

func emptied(workspaceID string) string { return "a destroy run in " + workspaceID }

// WillBeEmptied reports whether the plan under way deletes a resource that empties the workspace.
func WillBeEmptied(ctx context.Context, client *api.Client, workspaceID string) bool {
	return client.Ledger().AwaitFact(ctx, emptied(workspaceID))
}

// Claim waits for a destroy run that is under way, and keeps this apply from starting another.
func (i Infrastructure) Claim(ctx context.Context) {
	subject := i.subject()
	// After an interrupt the claim still stands, and the caller's next step reports it.
	if unlock, err := i.Client.Lock(ctx, subject.Lock); err == nil {
		defer unlock()
	}
	i.Client.Ledger().Announce(claimed(i.WorkspaceID))
}

// UnlessClaimed calls work if nothing in this apply has begun to run in the workspace, and keeps it so meanwhile.
func (i Infrastructure) UnlessClaimed(ctx context.Context, work func() error) error {
	unlock, err := i.Client.Lock(ctx, i.subject().Lock)
	if err != nil {
		return err
	}
	defer unlock()
	if i.Client.Ledger().Announced(claimed(i.WorkspaceID)) {
		return nil
	}
	return work()
}

func claimed(workspaceID string) string { return "a claim on " + workspaceID }

// Destroy is the part of a Delete that empties the workspace, within timeouts.delete. It always
// waits, and max_resource_destructions does not apply.
func (i Infrastructure) Destroy(ctx context.Context, settings RunSettings, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	ctx, cancel := settings.WithTimeout(ctx, "delete")
	defer cancel()
	subject := i.subject()
	subject.Delete(ctx, i.Client, req, resp, func() {
		if i.Client.Ledger().Announced(claimed(i.WorkspaceID)) {
			subject.WarnOfYield(&resp.Diagnostics)
			return
		}
		result, err := runner.Destroy(ctx, i.Client, i.WorkspaceID, settings.Options())
		tfkit.Failed(&resp.Diagnostics, "destroy the resources of", workspaceLabel(result.Workspace, i.WorkspaceID), err)
		tfkit.WarnOfDoubt(&resp.Diagnostics, "this "+i.TypeName, i.Client.Doubt(i.WorkspaceID))
	})
}
