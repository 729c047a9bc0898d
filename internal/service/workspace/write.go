package workspace

import (
	"context"
	"fmt"
	"reflect"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/inheritable"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// settingPasses bounds the updates of one apply. A server may drop one setting while it stores
// another, as clearing a duration clears the destroy time; the next pass sends what is missing.
const settingPasses = 3

// write makes one workspace match its plan.
type write struct {
	client       *api.Client
	config, plan model
	// owned is the tags of the apply before this one.
	owned inheritable.OwnedTags

	// current is the workspace as last seen; observed is false while that is still the prior state.
	current  model
	observed bool

	// shownConsumers is null unless the plan's prior state held the list.
	shownConsumers types.Set
	consumersDone  bool
	warnings       *diag.Diagnostics
}

// create makes the workspace. After an error, current has its ID if it exists.
func (w *write) create(ctx context.Context) error {
	creation := w.plan.creation()
	workspace, err := w.client.Workspaces().Create(ctx, w.plan.Organization.ValueString(), creation)
	switch {
	case err != nil:
		return w.explainPool(ctx, creation, err)
	case creation.Tags != nil || len(creation.TagNames) > 0:
		workspace.Tags, err = w.client.Workspaces().Tags(ctx, workspace.ID)
	default:
		workspace.Tags, err = w.client.Workspaces().InheritedTags(ctx, workspace)
	}
	if w.observeWithTags(workspace); err != nil {
		return err
	}
	return w.runFirst(ctx)
}

// observeAdopted takes in a workspace to which this resource has sent nothing yet.
func (w *write) observeAdopted(workspace api.Workspace) {
	w.observeWithTags(workspace)
	planned := model{ExecutionMode: w.plan.ExecutionMode, AgentPoolID: w.plan.AgentPoolID}
	w.current.ExecutionMode, w.current.AgentPoolID = planned.observedExecution(workspace)
	// A version that meets the constraint is a pin all the same.
	w.current.TerraformVersion = tfkit.NullIfBlank(workspace.TerraformVersion)
}

// runFirst is run for a create. Whatever pool the workspace has, this resource has granted it nothing yet.
func (w *write) runFirst(ctx context.Context) error {
	w.current.GrantAgentPoolAccess = types.BoolValue(false)
	err := w.run(ctx)
	w.current.GrantAgentPoolAccess = w.plan.GrantAgentPoolAccess
	return err
}

// run sends whatever differs. After an error, current still holds all that is known to be done.
func (w *write) run(ctx context.Context) error {
	prior, id := w.current, w.current.ID.ValueString()
	poolID, priorPoolID := w.plan.AgentPoolID.ValueString(), prior.AgentPoolID.ValueString()

	if w.plan.needsGrant() && (poolID != priorPoolID || !prior.GrantAgentPoolAccess.ValueBool()) {
		if err := w.client.AgentPools().SetAccess(ctx, poolID, id, true); err != nil {
			return fmt.Errorf("granting it access to %s: %w", poolID, err)
		}
	}
	if poolID != "" && poolID != priorPoolID && !w.plan.needsGrant() && prior.ProjectID.IsNull() {
		if err := w.checkAllowed(ctx, poolID, id); err != nil {
			return err
		}
	}
	if err := w.consumers(ctx, false); err != nil {
		return err
	}
	if err := w.settings(ctx); err != nil {
		return err
	}
	if err := w.consumers(ctx, true); err != nil {
		return err
	}
	if keyID := tfkit.ChangedString(w.plan.SSHKeyID, prior.SSHKeyID); keyID != nil {
		if err := w.observeReply(w.client.Workspaces().SetSSHKey(ctx, id, *keyID)); err != nil {
			return fmt.Errorf("setting ssh_key_id: %w", err)
		}
	}
	if w.tagsDiffer(prior) || !w.current.ProjectID.Equal(prior.ProjectID) {
		if err := w.tags(ctx); err != nil {
			return fmt.Errorf("setting its tags: %w", err)
		}
	}
	if prior.needsGrant() && poolID != priorPoolID {
		if err := w.client.AgentPools().SetAccess(ctx, priorPoolID, id, false); err != nil {
			return fmt.Errorf("taking it off the allowed list of %s: %w", priorPoolID, err)
		}
	}
	return nil
}

func (w *write) tagsDiffer(prior model) bool {
	wanted := w.plan
	if w.config.Tags.IsNull() {
		wanted.Tags = prior.Tags
	}
	if w.config.TagNames.IsNull() {
		wanted.TagNames = prior.TagNames
	}
	return wanted.tagsMayChange(prior)
}

// observeReply takes in the reply to a write, which holds no key/value tags.
func (w *write) observeReply(workspace api.Workspace, err error) error {
	if err == nil {
		tagged := w.current
		w.current, w.observed = w.plan.observed(w.client, workspace), true
		w.current.Tags, w.current.TagNames, w.current.EffectiveTags = tagged.Tags, tagged.TagNames, tagged.EffectiveTags
	}
	return err
}

func (w *write) observeWithTags(workspace api.Workspace) {
	w.current, w.observed = w.plan.observed(w.client, workspace).withTags(workspace, w.config.ownedTags()), true
}

func (w *write) settings(ctx context.Context) error {
	id := w.current.ID.ValueString()
	var sent api.WorkspaceChange
	planned := w.plan.changeFrom(w.current)
	for range settingPasses {
		change := within(planned, w.plan.changeFrom(w.current))
		if tfkit.IsEmpty(change) || reflect.DeepEqual(change, sent) {
			break
		}
		workspace, err := w.client.Workspaces().Update(ctx, id, change)
		inherits := change.SettingOverwrites != nil && !change.SettingOverwrites.ExecutionMode
		if err == nil && inherits && !workspace.CanInherit() {
			workspace, err = w.client.Workspaces().CopyDefaultExecution(ctx, workspace)
		}
		if err := w.observeReply(workspace, err); err != nil {
			return w.explainPool(ctx, change, err)
		}
		sent = change
	}
	return nil
}

// explainPool adds the likely cause when a workspace was refused a scoped pool.
func (w *write) explainPool(ctx context.Context, change api.WorkspaceChange, err error) error {
	if change.AgentPoolID == nil || *change.AgentPoolID == "" || w.plan.needsGrant() || api.StatusOf(err) == 0 {
		return err
	}
	if pool, readErr := w.client.AgentPools().Get(api.WithoutRetry(ctx), *change.AgentPoolID); readErr == nil && !pool.OrganizationScoped {
		return fmt.Errorf("%w.\n\nThe agent pool %q "+poolIsScoped, err, pool.Name)
	}
	return err
}

const poolIsScoped = "is open only to the workspaces that it allows. Set grant_agent_pool_access = true to add this one"

// checkAllowed does a check that OTF omits when a workspace changes its pool. Once a workspace that
// it does not allow has joined, OTF refuses every change to the pool.
func (w *write) checkAllowed(ctx context.Context, poolID, id string) error {
	pool, err := w.client.AgentPools().Get(ctx, poolID)
	if err != nil || pool.NeedsNoGrant(id) {
		return nil //nolint:nilerr // A token may use a pool that it cannot read.
	}
	return fmt.Errorf("the agent pool %q "+poolIsScoped, pool.Name)
}

// tags works from a fresh read, since state may be hiding other people's tags. Flat tags go
// first: whether a key is the mirror of one depends on them.
func (w *write) tags(ctx context.Context) error {
	id := w.current.ID.ValueString()
	workspace, err := w.client.Workspaces().Get(ctx, id)
	if err != nil {
		return err
	}
	if add, remove := w.config.tagNameChanges(workspace, w.owned); len(add)+len(remove) > 0 {
		if err := w.client.Workspaces().ChangeTagNames(ctx, id, add, remove); err != nil {
			return err
		}
		if workspace, err = w.client.Workspaces().Get(ctx, id); err != nil {
			return err
		}
	}
	if tags := w.config.tagChange(workspace, w.owned); tags != nil {
		if workspace, err = w.client.Workspaces().Update(ctx, id, api.WorkspaceChange{Tags: tags}); err != nil {
			return err
		}
		if workspace.Tags, err = w.client.Workspaces().Tags(ctx, id); err != nil {
			return err
		}
	}
	w.observeWithTags(workspace)
	return nil
}
