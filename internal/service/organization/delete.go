package organization

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

func (r *organizationResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	key.Delete(ctx, r.Client, req, resp, func() {
		state, ok := tfkit.Load[model](ctx, req.State, &resp.Diagnostics)
		switch {
		case !ok || state.DeletionPolicy.ValueString() == "retain":
		case r.Client.Ledger().Announced(claimOn(state)):
			tfkit.Subject{Label: state.label()}.WarnOfYield(&resp.Diagnostics)
		default:
			tfkit.Failed(&resp.Diagnostics, "delete", state.label(), r.remove(ctx, state, lastSighting(ctx, state, req.Private)))
		}
	})
}

// claimOn is the fact that a create holds the organization. The ledger's own record tells spellings of a name apart.
func claimOn(m model) string { return "claimed organization " + strings.ToLower(m.ID.ValueString()) }

func (r *organizationResource) remove(ctx context.Context, state model, seen api.OrganizationSighting) error {
	// A saved plan may be old, and by now the name may be that of another organization.
	current, err := r.Client.Organizations().Refresh(ctx, seen)
	switch {
	case api.IsGone(err):
		return nil
	case err != nil:
		return err
	case !strings.EqualFold(current.Name, seen.Name) || seen.ExternalID != "" && current.ExternalID != seen.ExternalID:
		return errors.New("it has been renamed or created anew since it was last read. Plan again")
	}
	if state.DeletionPolicy.ValueString() != "force" {
		// The server has no soft deletion of its own.
		workspaces, err := r.Client.Organizations().Workspaces(ctx, seen.Name)
		if err != nil {
			return fmt.Errorf("checking that it has no workspaces failed: %w", err)
		}
		if len(workspaces) > 0 {
			return fmt.Errorf("it still has %s.\n\n%s", describe(workspaces), softAdvice)
		}
	}
	return r.Client.Organizations().Delete(ctx, seen)
}

const softAdvice = `Delete them first. Or apply deletion_policy = "force" to delete them and their state along with the organization, ` +
	`or "retain" to keep the organization`

// warnOfWorkspaces names the workspaces that a planned deletion would take along, or be refused for.
func (r *organizationResource) warnOfWorkspaces(ctx context.Context, state model, diags *diag.Diagnostics) {
	if state.DeletionPolicy.ValueString() == "retain" {
		return
	}
	// Without an answer there is no warning, and the delete reports the fault.
	workspaces, _ := r.Client.Organizations().Workspaces(ctx, state.ID.ValueString())
	byID := map[string]api.Workspace{}
	for _, w := range workspaces {
		byID[w.ID] = w
	}
	var left []api.Workspace
	for _, id := range r.Client.Ledger().Survivors(ctx, slices.Collect(maps.Keys(byID))...) {
		left = append(left, byID[id])
	}
	if len(left) == 0 {
		return
	}
	outcome := "While it has any, its deletion is refused, after this plan has deleted all else that it manages there. " + softAdvice + "."
	if state.DeletionPolicy.ValueString() == "force" {
		outcome = `With deletion_policy = "force" they are deleted along with their state, and their resources go on existing unmanaged.`
	}
	diags.AddWarning("There are other workspaces in "+state.label(),
		"It has "+describe(left)+" that no resource of this provider configuration deletes. "+outcome)
}

const namesShown = 10

func describe(workspaces []api.Workspace) string {
	names := make([]string, len(workspaces))
	for i, w := range workspaces {
		names[i] = w.Name
	}
	slices.Sort(names)
	if len(names) > namesShown {
		names = append(names[:namesShown], fmt.Sprintf("and %d more", len(workspaces)-namesShown))
	}
	return "workspaces (" + strings.Join(names, ", ") + ")"
}
