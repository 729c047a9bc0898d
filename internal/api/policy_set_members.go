package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// PolicySetMembers holds the calls for one of the lists that every policy set has.
type PolicySetMembers struct {
	client           *Client
	name, memberType string
	of               func(PolicySet) []string
	// separator joins the IDs of a link. An exclusion has another than the attachment of the same pair.
	separator string
}

// Policies returns the calls for the individually managed policies of sets.
func (ns PolicySets) Policies() PolicySetMembers {
	return PolicySetMembers{ns.client, "policies", "policies", func(s PolicySet) []string { return s.PolicyIDs }, "_"}
}

// Workspaces returns the calls for the workspaces that sets are attached to.
func (ns PolicySets) Workspaces() PolicySetMembers {
	return PolicySetMembers{ns.client, "workspaces", "workspaces", func(s PolicySet) []string { return s.WorkspaceIDs }, "_"}
}

// Projects returns the calls for the projects that sets are attached to.
func (ns PolicySets) Projects() PolicySetMembers {
	return PolicySetMembers{ns.client, "projects", "projects", func(s PolicySet) []string { return s.ProjectIDs }, "_"}
}

// ExcludedWorkspaces returns the calls for the workspaces that sets pass over.
func (ns PolicySets) ExcludedWorkspaces() PolicySetMembers {
	return PolicySetMembers{ns.client, "workspace-exclusions", "workspaces", func(s PolicySet) []string { return s.ExcludedWorkspaceIDs }, "/"}
}

// ExcludedProjects returns the calls for the projects that sets pass over.
func (ns PolicySets) ExcludedProjects() PolicySetMembers {
	return PolicySetMembers{ns.client, "project-exclusions", "projects", func(s PolicySet) []string { return s.ExcludedProjectIDs }, "/"}
}

// List reads the IDs afresh.
func (ns PolicySetMembers) List(ctx context.Context, setID string) ([]string, error) {
	set, err := ns.client.PolicySets().Get(ctx, setID)
	return ns.of(set), err
}

func (ns PolicySetMembers) in(setID string) relation {
	return relation{
		owner: InPolicySet(setID), name: ns.name, memberType: ns.memberType,
		members: func(ctx context.Context) ([]string, error) { return ns.List(ctx, setID) },
		recent: func(ctx context.Context) ([]string, error) {
			set, err := ns.client.PolicySets().Refresh(ctx, ns.client.config.Organization, setID)
			return ns.of(set), err
		},
	}
}

// Change adds and removes several members.
func (ns PolicySetMembers) Change(ctx context.Context, setID string, add, remove []string) error {
	for {
		err := ns.in(setID).change(ctx, ns.client, add, remove)
		if !errors.Is(err, ErrInvalid) && !errors.Is(err, ErrNotFound) {
			return err
		}
		// The server refuses to remove a member that has been deleted meanwhile.
		present, listErr := ns.List(ctx, setID)
		left := slices.DeleteFunc(slices.Clone(remove), func(id string) bool { return !slices.Contains(present, id) })
		if listErr != nil || len(left) == len(remove) {
			return err
		}
		remove = left
	}
}

func (ns PolicySetMembers) link(memberID, setID string) link {
	return link{ns.in(setID), memberID + ns.separator + setID, memberID}
}

// Add adds one member. The error is an *ExistsError if it is listed already.
func (ns PolicySetMembers) Add(ctx context.Context, memberID, setID string) error {
	err := ns.link(memberID, setID).add(ctx, ns.client)
	if _, exists := errors.AsType[*ExistsError](err); err == nil || exists || IsUncertain(err) {
		return err
	}
	// The wording of this refusal is not documented, so the set is asked.
	set, _ := ns.client.PolicySets().Get(WithoutRetry(ctx), setID)
	if attaches := ns.name == "workspaces" || ns.name == "projects"; attaches && set.Global {
		return fmt.Errorf("policy set %q is global, so it applies everywhere already and cannot be attached. "+
			"Remove the attachment, or set global = false on the set.\n\nThe attempt ended with: %s", set.Name, err.Error())
	}
	return ns.client.ExplainPlan(ctx, err, cmp.Or(set.Organization, ns.client.config.Organization), policyEnforcement)
}

// Refresh checks a managed member. The error is a *GoneError if it is removed.
func (ns PolicySetMembers) Refresh(ctx context.Context, memberID, setID string) error {
	return ns.link(memberID, setID).refresh(ctx)
}

// Remove removes one member.
func (ns PolicySetMembers) Remove(ctx context.Context, memberID, setID string) error {
	return ns.link(memberID, setID).remove(ctx, ns.client)
}
