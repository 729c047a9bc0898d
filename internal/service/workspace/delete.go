package workspace

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

func (r *workspaceResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	key.Delete(ctx, r.Client, req, resp, func() {
		if state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics); ok && state.DeletionPolicy.ValueString() != "retain" {
			r.remove(ctx, state, &resp.Diagnostics)
		}
	})
}

func (r *workspaceResource) remove(ctx context.Context, state model, diags *diag.Diagnostics) {
	organization, id, forces := state.Organization.ValueString(), state.ID.ValueString(), state.DeletionPolicy.ValueString() == "force"
	var err error
	if forces {
		err = r.Client.Workspaces().ForceDelete(ctx, organization, id)
	}
	// By default only owners may force, but an admin may still delete an empty workspace.
	if !forces || errors.Is(err, api.ErrForbidden) {
		err = r.Client.Workspaces().SafeDelete(ctx, organization, id)
	}
	switch {
	case errors.Is(err, api.ErrConflict) && api.Mentions(err, "being processed"):
		err = fmt.Errorf("%w.\n\nTry again once the server has caught up", err)
	case errors.Is(err, api.ErrConflict) && api.Mentions(err, "locked"):
		err = fmt.Errorf("%w.\n\nFinish or discard its run, or unlock it, at %s", err, state.HTMLURL.ValueString())
	case errors.Is(err, api.ErrConflict) && forces:
		err = fmt.Errorf("%w.\n\nThis token may not force the deletion. Destroy the resources first, use an owner's token, "+
			"or let workspace admins force deletions in the organization's settings", err)
	case errors.Is(err, api.ErrConflict):
		err = fmt.Errorf("%w.\n\nDestroy its resources first, for example with hcptf_teardown. Or apply deletion_policy = "+
			`"force" to delete the workspace and leave them unmanaged, or "retain" to keep the workspace`, err)
	case err == nil && state.needsGrant():
		if err := r.Client.AgentPools().SetAccess(ctx, state.AgentPoolID.ValueString(), id, false); err != nil {
			diags.AddWarning("The agent pool may still list "+state.label(), "The workspace is deleted. "+tfkit.Sentence(err))
		}
	}
	tfkit.Failed(diags, "delete", state.label(), err)
}

// warnOfResources warns of a plan that deletes a workspace which nothing in it empties first.
func (r *workspaceResource) warnOfResources(ctx context.Context, state model, diags *diag.Diagnostics) {
	id, policy := state.ID.ValueString(), state.DeletionPolicy.ValueString()
	if policy == "retain" {
		return
	}
	// Without an answer there is no warning, and the delete reports the fault.
	workspace, _ := r.Client.Workspaces().Refresh(ctx, state.Organization.ValueString(), id)
	if workspace.ResourceCount == 0 || runkit.WillBeEmptied(ctx, r.Client, id) {
		return
	}
	outcome := "The server will refuse to delete it, after this plan has deleted the variables that a destroy run would need."
	if policy == "force" {
		outcome = `With deletion_policy = "force" its state is deleted, and they go on existing with nothing to manage them.`
	}
	diags.AddWarning("No teardown covers the resources of "+state.label(), fmt.Sprintf(
		"The workspace manages %d resources, and nothing in this plan destroys them. %s\n\n"+
			"To destroy them, first apply an hcptf_teardown that depends on the workspace's variables and code, "+
			"or start a destroy run at %s", workspace.ResourceCount, outcome, state.HTMLURL.ValueString()))
}
