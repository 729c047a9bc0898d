package api

import (
	"context"
	"fmt"
	"net/url"
)

// StateConsumers holds the calls for the sharing of state.
// They use our own documents: go-tfe's list cannot be limited to explicit grants.
type StateConsumers struct{ client *Client }

// StateConsumers returns those calls.
func (c *Client) StateConsumers() StateConsumers { return StateConsumers{c} }

func (ns StateConsumers) link(workspaceID, consumerID string) link {
	const relationship = "remote-state-consumers"
	owner := InWorkspace(workspaceID)
	members := func(ctx context.Context) ([]string, error) {
		// Otherwise the list also holds every workspace that global or project sharing lets in.
		query := url.Values{"show_only_configured": {"true"}}
		return Collect(objects(ctx, ns.client, route("workspaces", workspaceID, "relationships", relationship), query,
			func(data object[struct{}]) string { return data.ID }))
	}
	return link{
		id: workspaceID + "_" + consumerID, owner: owner, relationship: relationship, member: Reference{"workspaces", consumerID},
		members: members,
		recent: func(ctx context.Context) ([]string, error) {
			ids, err := readOnceIfBulk(ctx, ns.client, "consumers of "+workspaceID, func() ([]string, error) { return members(ctx) })
			return ids, ns.client.ConfirmGone(ctx, ns.client.explainMissingList(ctx, err, owner, "state consumers"), owner, owner)
		},
	}
}

// Add lets one workspace read another's state. The error is an *ExistsError if it is
// listed already.
func (ns StateConsumers) Add(ctx context.Context, workspaceID, consumerID string) error {
	return ns.explainGlobalSharing(ctx, workspaceID, ns.link(workspaceID, consumerID).add(ctx, ns.client))
}

// Refresh checks a managed grant. The error is a *GoneError if it is withdrawn.
func (ns StateConsumers) Refresh(ctx context.Context, workspaceID, consumerID string) error {
	return ns.link(workspaceID, consumerID).refresh(ctx)
}

// Remove withdraws one grant.
func (ns StateConsumers) Remove(ctx context.Context, workspaceID, consumerID string) error {
	return ns.explainGlobalSharing(ctx, workspaceID, ns.link(workspaceID, consumerID).remove(ctx, ns.client))
}

// explainGlobalSharing asks the workspace, since the wording of this refusal is not documented.
func (ns StateConsumers) explainGlobalSharing(ctx context.Context, workspaceID string, err error) error {
	if err == nil || IsUncertain(err) {
		return err
	}
	if w, _ := ns.client.Workspaces().Status(WithoutRetry(ctx), workspaceID); w.GlobalRemoteState {
		return fmt.Errorf("workspace %q shares its state with the whole organization, and its consumers cannot change while it does. "+
			"Set global_remote_state = false on it first.\n\nThe attempt ended with: %s", w.Name, err.Error())
	}
	return err
}
