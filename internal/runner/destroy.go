package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// gracesForTriggers is how many times Timing.Grace a destroy waits for a trigger to be removed.
const gracesForTriggers = 6

// Destroy destroys everything that a workspace manages, and always waits. A workspace that is
// empty or deleted needs no run.
func Destroy(ctx context.Context, client *api.Client, workspaceID string, behaviour Behaviour) (Result, error) {
	w, err := client.Workspaces().Status(ctx, workspaceID)
	if err = client.ConfirmGone(ctx, err, api.InWorkspace(workspaceID), api.InOrganization("")); api.IsGone(err) {
		return Result{}, nil
	} else if err != nil {
		return Result{}, err
	}
	untouched := Result{Workspace: w}
	current, err := client.Runs().Current(ctx, w)
	if err != nil {
		return untouched, err
	}
	// State that cannot be counted is left to the run, and a run under way may be about to fill it.
	count, countErr := client.Workspaces().CountManagedResources(ctx, w)
	if countErr == nil && count == 0 && (current.ID == "" || current.Finished()) {
		return untouched, nil
	}
	if !w.AllowDestroyPlan {
		return untouched, errors.New("the workspace does not allow destroy plans. Set allow_destroy_plan = true on it, and apply that first")
	}
	if err := awaitTriggerRemoval(ctx, client, w); err != nil {
		return untouched, err
	}

	behaviour.Detach, behaviour.MaxDestructions = false, nil
	result, err := Run(ctx, client, Request{Behaviour: behaviour, WorkspaceID: workspaceID, Mode: ModeDestroy})
	switch {
	case errors.Is(err, ErrNoCode) && countErr != nil:
		err = fmt.Errorf("its state cannot be read (%s), and %w", countErr.Error(), err)
	case errors.Is(err, ErrNoCode):
		err = fmt.Errorf("it still manages %d resources, but %w", count, err)
	}
	return result, err
}

// awaitTriggerRemoval gives the same destroy time to delete the workspace's outbound triggers.
// An applied destroy fires them, and one that auto-applies would rebuild what is downstream.
func awaitTriggerRemoval(ctx context.Context, client *api.Client, w api.Workspace) error {
	timing := client.Timing()
	for started := time.Now(); ; {
		triggers, err := api.Collect(client.RunTriggers().List(ctx, w.ID, api.Outbound))
		if errors.Is(err, api.ErrMissingRoute) || err == nil && len(triggers) == 0 {
			return nil
		} else if err != nil {
			return fmt.Errorf("checking its run triggers: %w", err)
		}
		// The others are worth a short wait too: the runs that they queue would lock their workspaces.
		danger := firstDangerousTrigger(ctx, client, triggers)
		if waited := time.Since(started); danger == nil && waited >= timing.Grace || waited >= gracesForTriggers*timing.Grace {
			return danger
		}
		if api.Sleep(ctx, 2*timing.Poll) != nil {
			return fmt.Errorf("%s before a run was started, while run trigger %s was still in place", whyEnded(ctx), triggers[0].ID)
		}
	}
}

func firstDangerousTrigger(ctx context.Context, client *api.Client, triggers []api.RunTrigger) error {
	for _, trigger := range triggers {
		downstream, err := client.Workspaces().Status(api.Polling(ctx), trigger.WorkspaceID)
		if err != nil {
			return fmt.Errorf("run trigger %s leads to workspace %s, and whether that applies by itself cannot be checked: %w",
				trigger.ID, trigger.WorkspaceID, err)
		}
		if downstream.AutoApplyRunTrigger {
			return fmt.Errorf("run trigger %s would start a run in workspace %q, which applies by itself and "+
				"could rebuild what was destroyed there. "+
				"Nothing was started. Remove the trigger first (with depends_on from the trigger to this resource, Terraform does), "+
				"or turn off auto_apply_run_trigger in that workspace", trigger.ID, downstream.Name)
		}
	}
	return nil
}
