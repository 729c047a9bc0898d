package api

import (
	"context"
	"strings"
)

// VariableSetAttachments holds the calls for what variable sets are applied to.
type VariableSetAttachments struct{ client *Client }

// VariableSetAttachments returns those calls.
func (c *Client) VariableSetAttachments() VariableSetAttachments { return VariableSetAttachments{c} }

// relation is a set's workspaces or projects.
// It reads the set: a target's own list of sets also holds those that reach it some other way.
func (ns VariableSetAttachments) relation(kind, setID string) relation {
	attached := func(set VariableSet, err error) ([]string, error) {
		if kind == "projects" {
			return set.ProjectIDs, err
		}
		return set.WorkspaceIDs, err
	}
	return relation{
		owner: InVariableSet(setID), name: kind, memberType: kind,
		members: func(ctx context.Context) ([]string, error) { return attached(ns.client.VariableSets().Get(ctx, setID)) },
		recent: func(ctx context.Context) ([]string, error) {
			return attached(ns.client.VariableSets().Refresh(ctx, ns.client.config.Organization, setID))
		},
	}
}

// link joins a set to a workspace or a project, which the prefix of targetID tells apart.
func (ns VariableSetAttachments) link(targetID, setID string) link {
	kind := "workspaces"
	if strings.HasPrefix(targetID, "prj-") {
		kind = "projects"
	}
	return link{id: targetID + "_" + setID, memberID: targetID, relation: ns.relation(kind, setID)}
}

// ChangeWorkspaces attaches a set to some workspaces, and detaches it from others.
func (ns VariableSetAttachments) ChangeWorkspaces(ctx context.Context, setID string, add, remove []string) error {
	return ns.relation("workspaces", setID).change(ctx, ns.client, add, remove)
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
