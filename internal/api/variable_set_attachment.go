package api

import (
	"context"
	"strings"
)

// attachment joins a set to a workspace or a project, which the prefix of targetID tells apart.
// It reads the set: a target's own list of sets also holds those that reach it some other way.
func (c *Client) attachment(targetID, setID string) link {
	kind, attached := "workspaces", func(set VariableSet, err error) ([]string, error) { return set.WorkspaceIDs, err }
	if strings.HasPrefix(targetID, "prj-") {
		kind, attached = "projects", func(set VariableSet, err error) ([]string, error) { return set.ProjectIDs, err }
	}
	return link{
		id: targetID + "_" + setID, owner: InVariableSet(setID), relationship: kind, member: Reference{kind, targetID},
		members: func(ctx context.Context) ([]string, error) { return attached(c.VariableSet(ctx, setID)) },
		recent: func(ctx context.Context) ([]string, error) {
			return attached(c.RefreshVariableSet(ctx, c.config.Organization, setID))
		},
	}
}

// AttachVariableSet applies a set to a workspace or a project. The error is an *ExistsError if it
// is attached already.
func (c *Client) AttachVariableSet(ctx context.Context, targetID, setID string) error {
	return c.attachment(targetID, setID).add(ctx, c)
}

// RefreshVariableSetAttachment checks a managed attachment. The error is a *GoneError if it is removed.
func (c *Client) RefreshVariableSetAttachment(ctx context.Context, targetID, setID string) error {
	return c.attachment(targetID, setID).refresh(ctx)
}

// DetachVariableSet removes one attachment.
func (c *Client) DetachVariableSet(ctx context.Context, targetID, setID string) error {
	return c.attachment(targetID, setID).remove(ctx, c)
}
