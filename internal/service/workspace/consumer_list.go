package workspace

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
	consumerList    = tfkit.ExclusiveList{Argument: "remote_state_consumer_ids", Noun: "state consumers"}
	sharedConsumers = tfkit.SharedList{
		Noun: consumerList.Noun, Whole: consumerList.Argument + " of " + typeName, Single: "hcptf_remote_state_consumer",
	}
)

// refreshedConsumers reads the list only where it is managed, since that takes a request for each workspace.
// While state is shared with all, the list means nothing and cannot change.
func (r *workspaceResource) refreshedConsumers(ctx context.Context, state model) (types.Set, error) {
	if state.RemoteStateConsumerIDs.IsNull() || state.GlobalRemoteState.ValueBool() {
		return state.RemoteStateConsumerIDs, nil
	}
	ids, err := r.Client.StateConsumers().Recent(ctx, state.ID.ValueString())
	return tfkit.StringSet(ids), err
}

// planConsumers only warns, so a plan holds whatever happens to the list.
func (r *workspaceResource) planConsumers(ctx context.Context, plan, prior model, diags *diag.Diagnostics) {
	id := prior.ID.ValueString()
	if plan.RemoteStateConsumerIDs.IsNull() {
		return
	}
	sharedConsumers.OwnsWhole(r.Client, id, diags)
	if !prior.RemoteStateConsumerIDs.IsNull() && !prior.GlobalRemoteState.ValueBool() || plan.GlobalRemoteState.ValueBool() {
		return
	}
	present, err := r.Client.StateConsumers().Recent(ctx, id)
	_, postponed := errors.AsType[*api.UnknownSettingsError](err)
	if !postponed && !api.IsGone(err) && !tfkit.Failed(diags, "list", "the state consumers of "+prior.label(), err) {
		consumerList.PlanTakeover(r.Client, id, present, plan.RemoteStateConsumerIDs, diags)
	}
}

// consumers brings the list into line. The server refuses that while state is shared with all, so it is
// called both before and after the settings, and acts at the first call that finds such sharing off.
func (w *write) consumers(ctx context.Context, isLastChance bool) error {
	id, wanted := w.current.ID.ValueString(), w.plan.RemoteStateConsumerIDs
	if w.consumersDone || wanted.IsNull() || wanted.Equal(w.shownConsumers) {
		return nil
	}
	if w.current.GlobalRemoteState.ValueBool() {
		if isLastChance && len(wanted.Elements()) > 0 {
			return errors.New("it shares its state with the whole organization, so remote_state_consumer_ids would have no effect. " +
				"Set global_remote_state = false")
		}
		return nil
	}
	w.consumersDone = true
	var present []string
	var err error
	if !w.client.CreatedHere(id) {
		present, err = w.client.StateConsumers().List(ctx, id)
	}
	if err == nil {
		add, remove := consumerList.Changes(w.client, id, present, w.shownConsumers, wanted, w.warnings)
		err = w.client.StateConsumers().Change(ctx, id, add, remove)
	}
	if err != nil {
		return fmt.Errorf("setting remote_state_consumer_ids: %w", err)
	}
	return nil
}

// shownConsumers is the list as a plan has shown it, which is null where a refresh does not read it.
func (m model) shownConsumers() types.Set {
	if m.GlobalRemoteState.ValueBool() {
		return types.SetNull(types.StringType)
	}
	return m.RemoteStateConsumerIDs
}
