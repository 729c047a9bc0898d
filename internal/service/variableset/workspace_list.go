package variableset

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

var (
	workspaceList    = tfkit.ExclusiveList{Argument: "workspace_ids", Noun: "workspaces"}
	sharedWorkspaces = tfkit.SharedList{
		Noun: workspaceList.Noun, Whole: workspaceList.Argument + " of " + setType, Single: "hcptf_workspace_variable_set",
	}
)

// managedWorkspaces is null while the set is global too: the list then means nothing, so it is neither read nor written.
func (m setModel) managedWorkspaces() types.Set {
	if m.Global.ValueBool() {
		return types.SetNull(types.StringType)
	}
	return m.WorkspaceIDs
}

// planWorkspaces only warns, so a plan holds whatever happens to the list.
func (r *setResource) planWorkspaces(ctx context.Context, plan, prior setModel, diags *diag.Diagnostics) {
	id, wanted := prior.ID.ValueString(), plan.managedWorkspaces()
	if wanted.IsNull() {
		return
	}
	sharedWorkspaces.OwnsWhole(r.Client, id, diags)
	if !prior.managedWorkspaces().IsNull() {
		return
	}
	set, err := r.Client.VariableSets().Refresh(ctx, prior.Organization.ValueString(), id)
	_, postponed := errors.AsType[*api.UnknownSettingsError](err)
	if !postponed && !api.IsGone(err) && !tfkit.Failed(diags, "list", "the workspaces of "+prior.label(), err) {
		workspaceList.PlanTakeover(r.Client, id, set.WorkspaceIDs, wanted, diags)
	}
}

// writeWorkspaces starts from the present ones and not from state, which may list one that this apply has deleted.
func (r *setResource) writeWorkspaces(ctx context.Context, plan, prior setModel, warnings *diag.Diagnostics) error {
	id, shown, wanted := prior.ID.ValueString(), prior.managedWorkspaces(), plan.managedWorkspaces()
	if wanted.IsNull() || wanted.Equal(shown) {
		return nil
	}
	set, err := r.Client.VariableSets().Get(ctx, id)
	if err == nil {
		add, remove := workspaceList.Changes(r.Client, id, set.WorkspaceIDs, shown, wanted, warnings)
		err = r.Client.VariableSetAttachments().ChangeWorkspaces(ctx, id, add, remove)
	}
	if err != nil {
		return fmt.Errorf("setting %s: %w", workspaceList.Argument, err)
	}
	return nil
}
