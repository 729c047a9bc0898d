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

const consumersRelationship = "remote-state-consumers"

// List reads afresh the IDs of the workspaces that are named as consumers.
func (ns StateConsumers) List(ctx context.Context, workspaceID string) ([]string, error) {
	// Otherwise the list also holds every workspace that global or project sharing lets in.
	query := url.Values{"show_only_configured": {"true"}}
	return Collect(objects(ctx, ns.client, route("workspaces", workspaceID, "relationships", consumersRelationship), query,
		func(data object[struct{}]) string { return data.ID }))
}

// Recent is List for a refresh, which may share a read. The error is a *GoneError if the workspace is deleted.
func (ns StateConsumers) Recent(ctx context.Context, workspaceID string) ([]string, error) {
	owner := InWorkspace(workspaceID)
	ids, err := readOnceIfBulk(ctx, ns.client, "consumers of "+workspaceID, func() ([]string, error) { return ns.List(ctx, workspaceID) })
	return ids, ns.client.ConfirmGone(ctx, ns.client.explainMissingList(ctx, err, owner, "state consumers"), owner, owner)
}

func (ns StateConsumers) of(workspaceID string) relation {
	return relation{
		owner: InWorkspace(workspaceID), name: consumersRelationship, memberType: "workspaces",
		members: func(ctx context.Context) ([]string, error) { return ns.List(ctx, workspaceID) },
		recent:  func(ctx context.Context) ([]string, error) { return ns.Recent(ctx, workspaceID) },
	}
}

func (ns StateConsumers) link(workspaceID, consumerID string) link {
	return link{ns.of(workspaceID), workspaceID + "_" + consumerID, consumerID}
}

// Change adds and removes several consumers. The call that replaces the list needs more rights, and would remove what no plan has shown.
func (ns StateConsumers) Change(ctx context.Context, workspaceID string, add, remove []string) error {
	return ns.of(workspaceID).change(ctx, ns.client, add, remove)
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
