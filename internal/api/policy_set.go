package api

import (
	"context"
	"iter"
	"strings"
	"time"

	tfe "github.com/hashicorp/go-tfe"
)

// InPolicySet is the parent of a set's parameters and attachments.
func InPolicySet(id string) Parent { return Parent{"policy-sets", id} }

// PolicySet is a policy set. A setting that has no effect on it is blank, whatever the server remembers.
type PolicySet struct {
	ID, Organization, Name, Description, Kind string
	Global                                    bool

	// Overridable and ToolVersion need AgentEnabled.
	AgentEnabled, Overridable bool
	ToolVersion               string

	// Path and UpdatePatterns need Repository.
	Repository     *VCSRepo
	Path           string
	UpdatePatterns []string
	// CurrentVersionID is what runs use. NewestVersionID may have failed, or be under way.
	CurrentVersionID, NewestVersionID string

	// WorkspaceIDs and ProjectIDs are empty for a global set.
	PolicyIDs, WorkspaceIDs, ProjectIDs      []string
	ExcludedWorkspaceIDs, ExcludedProjectIDs []string

	createdAt time.Time
}

// PolicySetChange is the body of a create or an update. Only what is set is sent.
type PolicySetChange struct {
	Name, Description, ToolVersion, Path *string
	Global, AgentEnabled, Overridable    *bool
	UpdatePatterns                       []string
	// Repository is sent whole.
	Repository *VCSRepo
}

// NewPolicySet is the body of a create.
type NewPolicySet struct {
	PolicySetChange
	Kind                    string
	PolicyIDs, WorkspaceIDs []string
}

func (change PolicySetChange) repository() *tfe.VCSRepoOptions {
	repo := change.Repository
	if repo == nil {
		return nil
	}
	options := &tfe.VCSRepoOptions{Identifier: &repo.Identifier, Branch: &repo.Branch, IngressSubmodules: &repo.IngressSubmodules}
	if repo.OAuthTokenID != "" {
		options.OAuthTokenID = &repo.OAuthTokenID
	} else {
		options.GHAInstallationID = &repo.GitHubAppInstallationID
	}
	return options
}

func policySetMemberIDs[T any](members []*T, idOf func(*T) string) (ids []string) {
	for _, member := range members {
		ids = append(ids, idOf(member))
	}
	return ids
}

func newPolicySet(reply *tfe.PolicySet) PolicySet {
	workspaceID, projectID := func(w *tfe.Workspace) string { return w.ID }, func(p *tfe.Project) string { return p.ID }
	set := PolicySet{
		ID: reply.ID, Name: reply.Name, Description: reply.Description, Kind: policyKind(reply.Kind), Global: reply.Global,
		AgentEnabled: reply.AgentEnabled || reply.Kind == tfe.OPA, createdAt: reply.CreatedAt,

		PolicyIDs:            policySetMemberIDs(reply.Policies, func(p *tfe.Policy) string { return p.ID }),
		ExcludedWorkspaceIDs: policySetMemberIDs(reply.WorkspaceExclusions, workspaceID),
		ExcludedProjectIDs:   policySetMemberIDs(reply.ProjectExclusions, projectID),
	}
	if reply.Organization != nil {
		set.Organization = reply.Organization.Name
	}
	if !set.Global {
		set.WorkspaceIDs, set.ProjectIDs = policySetMemberIDs(reply.Workspaces, workspaceID), policySetMemberIDs(reply.Projects, projectID)
	}
	if set.AgentEnabled {
		set.Overridable, set.ToolVersion = reply.Overridable != nil && *reply.Overridable, reply.PolicyToolVersion
	}
	if repo := reply.VCSRepo; repo != nil && repo.Identifier != "" {
		set.Path, set.UpdatePatterns = reply.PoliciesPath, reply.PolicyUpdatePatterns
		set.Repository = &VCSRepo{
			Identifier: repo.Identifier, Branch: repo.Branch, IngressSubmodules: repo.IngressSubmodules,
			OAuthTokenID: repo.OAuthTokenID, GitHubAppInstallationID: repo.GHAInstallationID,
		}
	}
	if reply.CurrentVersion != nil {
		set.CurrentVersionID, set.NewestVersionID = reply.CurrentVersion.ID, reply.CurrentVersion.ID
	}
	if reply.NewestVersion != nil {
		set.NewestVersionID = reply.NewestVersion.ID
	}
	return set
}

// PolicySets holds the calls for policy sets.
type PolicySets struct{ client *Client }

// PolicySets returns those calls.
func (c *Client) PolicySets() PolicySets { return PolicySets{c} }

func (ns PolicySets) pages(organization, search string) pageReader[PolicySet] {
	return typedPages(
		func(ctx context.Context, page tfe.ListOptions) (*tfe.PolicySetList, error) {
			return ns.client.tfe.PolicySets.List(ctx, organization, &tfe.PolicySetListOptions{ListOptions: page, Search: search})
		},
		func(list *tfe.PolicySetList) ([]*tfe.PolicySet, *tfe.Pagination) { return list.Items, list.Pagination },
		newPolicySet)
}

func policySetsIn(ns PolicySets, organization string) collection[PolicySet] {
	return collection[PolicySet]{
		client: ns.client, kind: "policy-sets", plural: "policy sets", parent: InOrganization(organization), needsOwnPermission: true,
		get: ns.Get, remove: ns.client.tfe.PolicySets.Delete, page: ns.pages(organization, ""),
		idOf: func(s PolicySet) string { return s.ID },
	}
}

// Get reads a set afresh.
func (ns PolicySets) Get(ctx context.Context, id string) (PolicySet, error) {
	reply, err := ns.client.tfe.PolicySets.Read(ctx, id)
	return typed(reply, err, newPolicySet)
}

// List streams the sets of an organization.
func (ns PolicySets) List(ctx context.Context, organization string) iter.Seq2[PolicySet, error] {
	return func(yield func(PolicySet, error) bool) {
		for set, err := range policySetsIn(ns, organization).list(ctx) {
			if !yield(set, ns.client.ExplainPlan(ctx, err, organization, policyEnforcement)) {
				return
			}
		}
	}
}

// Refresh reads a managed set. The error is a *GoneError if it is deleted.
func (ns PolicySets) Refresh(ctx context.Context, organization, id string) (PolicySet, error) {
	// Each of its attachments asks for the set too.
	return readOnceIfBulk(ctx, ns.client, "policy set "+id, func() (PolicySet, error) {
		return policySetsIn(ns, organization).refresh(ctx, id)
	})
}

// ByName finds the set of exactly that name.
func (ns PolicySets) ByName(ctx context.Context, organization, name string) (PolicySet, error) {
	set, err := findNamed(ctx, ns.client, nameSearch[PolicySet]{
		noun: "policy set", organization: organization, name: name, filtered: true,
		candidates: ns.pages(organization, name).all(ctx),
		identify:   func(s PolicySet) (string, string) { return s.ID, s.Name },
	})
	return set, ns.client.ExplainPlan(ctx, err, organization, policyEnforcement)
}

// Create makes a set once. The error is an *ExistsError if its name is taken.
func (ns PolicySets) Create(ctx context.Context, organization string, wanted NewPolicySet) (PolicySet, error) {
	options := tfe.PolicySetCreateOptions{
		Name: wanted.Name, Description: wanted.Description, Kind: tfe.PolicyKind(wanted.Kind), Global: wanted.Global,
		AgentEnabled: wanted.AgentEnabled, Overridable: wanted.Overridable, PolicyToolVersion: wanted.ToolVersion,
		VCSRepo: wanted.repository(), PoliciesPath: wanted.Path, PolicyUpdatePatterns: wanted.UpdatePatterns,
	}
	for _, id := range wanted.PolicyIDs {
		options.Policies = append(options.Policies, &tfe.Policy{ID: id})
	}
	for _, id := range wanted.WorkspaceIDs {
		options.Workspaces = append(options.Workspaces, &tfe.Workspace{ID: id})
	}
	name := *wanted.Name
	set, err := createOnce(ctx, ns.client, creation[PolicySet]{
		key: strings.ToLower("policy set " + organization + "/" + name),
		create: func(ctx context.Context) (PolicySet, error) {
			reply, err := ns.client.tfe.PolicySets.Create(ctx, organization, options)
			return typed(reply, err, newPolicySet)
		},
		find: func(ctx context.Context) ([]PolicySet, error) {
			return Collect(where(ns.pages(organization, name).all(ctx), func(s PolicySet) bool { return s.Name == name }))
		},
		identify: func(s PolicySet) (string, time.Time) { return s.ID, s.createdAt },
	})
	return set, ns.client.ExplainPlan(ctx, err, organization, policyEnforcement)
}

// Update sends change and returns the result.
func (ns PolicySets) Update(ctx context.Context, id string, change PolicySetChange) (PolicySet, error) {
	reply, err := ns.client.tfe.PolicySets.Update(ctx, id, tfe.PolicySetUpdateOptions{
		Name: change.Name, Description: change.Description, Global: change.Global,
		AgentEnabled: change.AgentEnabled, Overridable: change.Overridable, PolicyToolVersion: change.ToolVersion,
		VCSRepo: change.repository(), PoliciesPath: change.Path, PolicyUpdatePatterns: change.UpdatePatterns,
	})
	return typed(reply, err, newPolicySet)
}

// Delete deletes a set with its versions and parameters. Its individually managed policies stay.
func (ns PolicySets) Delete(ctx context.Context, organization, id string) error {
	return policySetsIn(ns, organization).delete(ctx, id)
}
