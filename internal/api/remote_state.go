package api

import (
	"context"
	"fmt"
	"net/url"
)

func (c *Client) consumerLink(workspaceID, consumerID string) link {
	const relationship = "remote-state-consumers"
	owner := InWorkspace(workspaceID)
	members := func(ctx context.Context) ([]string, error) {
		// Otherwise the list also holds every workspace that global or project sharing lets in.
		query := url.Values{"show_only_configured": {"true"}}
		return Collect(objects(ctx, c, route("workspaces", workspaceID, "relationships", relationship), query,
			func(data object[struct{}]) string { return data.ID }))
	}
	return link{
		id: workspaceID + "_" + consumerID, owner: owner, relationship: relationship, member: Reference{"workspaces", consumerID},
		members: members,
		recent: func(ctx context.Context) ([]string, error) {
			ids, err := shared(ctx, c, "consumers of "+workspaceID, func() ([]string, error) { return members(ctx) })
			return ids, c.ConfirmGone(ctx, c.explainMissingList(ctx, err, owner, "state consumers"), workspaceID, owner)
		},
	}
}

// AddStateConsumer lets one workspace read another's state. The error is an *ExistsError if it is
// listed already.
func (c *Client) AddStateConsumer(ctx context.Context, workspaceID, consumerID string) error {
	return c.explainGlobalSharing(ctx, workspaceID, c.consumerLink(workspaceID, consumerID).add(ctx, c))
}

// RefreshStateConsumer checks a managed grant. The error is a *GoneError if it is withdrawn.
func (c *Client) RefreshStateConsumer(ctx context.Context, workspaceID, consumerID string) error {
	return c.consumerLink(workspaceID, consumerID).refresh(ctx)
}

// RemoveStateConsumer withdraws one grant.
func (c *Client) RemoveStateConsumer(ctx context.Context, workspaceID, consumerID string) error {
	return c.explainGlobalSharing(ctx, workspaceID, c.consumerLink(workspaceID, consumerID).remove(ctx, c))
}

// explainGlobalSharing asks the workspace, since the wording of this refusal is not documented.
func (c *Client) explainGlobalSharing(ctx context.Context, workspaceID string, err error) error {
	if err == nil || IsUncertain(err) {
		return err
	}
	if w, _ := c.WorkspaceStatus(WithoutRetry(ctx), workspaceID); w.GlobalRemoteState {
		return fmt.Errorf("workspace %q shares its state with the whole organization, and its consumers cannot change while it does. "+
			"Set global_remote_state = false on it first.\n\nThe attempt ended with: %s", w.Name, err.Error())
	}
	return err
}
