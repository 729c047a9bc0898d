package api

import (
	"context"
	"strings"
)

// VariableSetAttachments holds the calls for what variable sets are applied to.
type VariableSetAttachments struct{ client *Client }

// VariableSetAttachments returns those calls.
func (c *Client) VariableSetAttachments() VariableSetAttachments { return VariableSetAttachments{c} }

// link joins a set to a workspace or a project, which the prefix of targetID tells apart.
// It reads the set: a target's own list of sets also holds those that reach it some other way.
func (ns VariableSetAttachments) link(targetID, setID string) link {
	kind, attached := "workspaces", func(set VariableSet, err error) ([]string, error) { return set.WorkspaceIDs, err }
	if strings.HasPrefix(targetID, "prj-") {
		kind, attached = "projects", func(set VariableSet, err error) ([]string, error) { return set.ProjectIDs, err }
	}
	return link{id: targetID + "_" + setID, memberID: targetID, relation: relation{
		owner: InVariableSet(setID), name: kind, memberType: kind,
		members: func(ctx context.Context) ([]string, error) { return attached(ns.client.VariableSets().Get(ctx, setID)) },
		recent: func(ctx context.Context) ([]string, error) {
			return attached(ns.client.VariableSets().Refresh(ctx, ns.client.config.Organization, setID))
		},
	}}
}

// Add applies a set to a workspace or a project. The error is an *ExistsError if it
// is attached already.
func (ns VariableSetAttachments) Add(ctx context.Context, targetID, setID string) error {
	return ns.link(targetID, setID).add(ctx, ns.client)
}

// Refresh checks a managed attachment. The error is a *GoneError if it is removed.
func (ns VariableSetAttachments) Refresh(ctx context.Context, targetID, setID string) error {
	return ns.link(targetID, setID).refresh(ctx)
}

// Remove removes one attachment.
func (ns VariableSetAttachments) Remove(ctx context.Context, targetID, setID string) error {
	return ns.link(targetID, setID).remove(ctx, ns.client)
}
