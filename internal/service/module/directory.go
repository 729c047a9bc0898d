package module

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/runkit"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// The root module lies in the workspace's working directory. Once that changes, no run finds it.

// seenIn compares the code's place with the workspace's directory. State that does not know the place takes them to agree.
func (h history) seenIn(w api.Workspace) history {
	if h.Directory == nil {
		h.Directory = &w.WorkingDirectory
	}
	h.Misplaced = !runkit.SameDirectory(*h.Directory, w.WorkingDirectory)
	return h
}

// plansToMoveCode reports whether the working directory has changed or is about to, and says so.
func (r *moduleResource) plansToMoveCode(
	ctx context.Context, prior model, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse,
) bool {
	id := prior.WorkspaceID.ValueString()
	// An update is planned again during the apply, and must not learn of the change only then.
	moves := loadHistory(ctx, req.Private).Misplaced || runkit.GetsNewDirectory(ctx, r.Client, id, tfkit.IsUpdate(req, resp))
	if moves {
		resp.Diagnostics.AddWarning("The module follows the working directory of "+id,
			"Runs look for the code in the new working directory, so the module is uploaded there and runs again.")
	}
	return moves
}

// leaveCodeInPlace uploads misplaced code again, for the destroy run of this resource or of a teardown.
func (r *moduleResource) leaveCodeInPlace(ctx context.Context, state model, past history, diags *diag.Diagnostics) {
	err := r.infrastructure(state).UnlessClaimed(ctx, func() error {
		// Whatever needs a workspace that cannot be read will report that.
		if w, err := r.Client.Workspaces().Status(ctx, state.WorkspaceID.ValueString()); err != nil || !past.seenIn(w).Misplaced {
			return nil
		}
		_, err := r.upload(ctx, state.Keys, &past)
		return err
	})
	if state.destroys() {
		tfkit.Failed(diags, "move", "the module's code to the new working directory", err)
	} else if err != nil {
		diags.AddWarning("The module's code is not in the working directory of "+state.WorkspaceID.ValueString(),
			tfkit.Sentence(err)+"\n\nRuns will fail there until the directory is restored or other code is uploaded.")
	}
}
