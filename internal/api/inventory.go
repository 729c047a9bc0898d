package api

import (
	"context"
	"iter"
	"net/url"
	"slices"

	tfe "github.com/hashicorp/go-tfe"
)

// The lists here serve a caller that wants everything in an organization, where a resource needs only its own object.

// IsOwner reports whether the token is an owner's, from which no list hides anything. A server that does not say gives nil.
// It uses our own document: go-tfe gives an absent permission as false.
func (ns Organizations) IsOwner(ctx context.Context, name string) (*bool, error) {
	got, err := getObject[struct {
		Permissions struct {
			CanUpdate *bool `json:"can-update"`
		} `json:"permissions"`
	}](ctx, ns.client, route("organizations", name), nil)
	return got.Data.Attributes.Permissions.CanUpdate, err
}

// ListWithVariables streams every workspace, for Variables.OfListed.
func (ns Workspaces) ListWithVariables(ctx context.Context, organization string) iter.Seq2[Workspace, error] {
	return ns.list(ctx, organization, WorkspaceFilter{}, includeTags|includeVariables)
}

// OfListed returns a workspace's variables, with no request if they came with it.
func (ns Variables) OfListed(ctx context.Context, w Workspace) ([]Variable, error) {
	if err := ns.client.CheckRight(w, ReadVariables); err != nil {
		return nil, err
	}
	if w.variables != nil {
		return sortedVariables(w.variables), nil
	}
	return Collect(ns.List(ctx, InWorkspace(w.ID)))
}

// List streams the notification configurations of a workspace, a project or a team.
func (ns Notifications) List(ctx context.Context, owner Reference) iter.Seq2[Notification, error] {
	return notificationsIn(ns, owner).list(ctx)
}

// List streams an organization's VCS connections.
func (ns OAuthClients) List(ctx context.Context, organization string) iter.Seq2[OAuthClient, error] {
	return oauthClientsIn(ns, organization).list(ctx)
}

// List streams an organization's policies.
func (ns Policies) List(ctx context.Context, organization string) iter.Seq2[Policy, error] {
	return policiesIn(ns, organization).list(ctx)
}

// List streams the parameters of a policy set.
func (ns PolicySetParameters) List(ctx context.Context, setID string) iter.Seq2[PolicySetParameter, error] {
	return parametersIn(ns, setID).list(ctx)
}

// List streams an organization's modules or providers.
func (cat catalog[A, T]) List(ctx context.Context, organization string) iter.Seq2[T, error] {
	return cat.of(RegistryEntry{RegistryAddress: RegistryAddress{Organization: organization}}).list(ctx)
}

// List streams an organization's GPG keys.
func (ns GPGKeys) List(ctx context.Context, organization string) iter.Seq2[GPGKey, error] {
	return gpgKeysAround(ns, organization, "").list(ctx)
}

// List streams an organization's run tasks.
func (ns RunTasks) List(ctx context.Context, organization string) iter.Seq2[RunTask, error] {
	return runTasksIn(ns, organization).list(ctx)
}

// List streams an organization's SSH keys.
func (ns SSHKeys) List(ctx context.Context, organization string) iter.Seq2[SSHKey, error] {
	return sshKeysIn(ns, organization).list(ctx)
}

// OfTeams streams the tokens of all of an organization's teams.
func (ns APITokens) OfTeams(ctx context.Context, organization string) iter.Seq2[APIToken, error] {
	return teamTokensIn(ns, organization, "").list(ctx)
}

// List streams the run tasks that are attached to a workspace.
func (ns WorkspaceTasks) List(ctx context.Context, workspaceID string) iter.Seq2[WorkspaceTask, error] {
	return workspaceTasksIn(ns, workspaceID).list(ctx)
}

// ByWorkspace returns the IDs of one task's attachments by the IDs of their workspaces, in one request.
// complete is false if the reply left any out.
func (ns WorkspaceTasks) ByWorkspace(ctx context.Context, taskID string) (ids map[string]string, complete bool, _ error) {
	got, err := getObject[struct{}](ctx, ns.client, route("tasks", taskID), url.Values{"include": {"workspace_tasks"}})
	index, listed := indexIncluded(got.Included), got.Data.Relationships["workspace-tasks"].many()
	ids = map[string]string{}
	for _, attachment := range listed {
		if workspaceID := index[attachment].Relationships["workspace"].one().ID; workspaceID != "" {
			ids[workspaceID] = attachment.ID
		}
	}
	return ids, listed != nil && len(ids) == len(listed), err
}

// OnWorkspaces returns all the workspace access of one team. The OpenAPI document has this filter and the API's manual
// does not, so a server may refuse or ignore it. Only where answered is true is the result the team's whole list.
func (ns TeamAccesses) OnWorkspaces(ctx context.Context, teamID string) (_ []TeamAccess, answered bool) {
	query := url.Values{"filter[team][id]": {teamID}}
	all, err := Collect(objects(WithoutRetry(ctx), ns.client, WorkspaceAccess.kind, query, WorkspaceAccess.newTeamAccess))
	return all, err == nil && len(all) > 0 && !slices.ContainsFunc(all, func(a TeamAccess) bool { return a.TeamID != teamID })
}

// GitHubAppInstallations streams the installations that the token's user can see.
func (c *Client) GitHubAppInstallations(ctx context.Context) iter.Seq2[GitHubAppInstallation, error] {
	return typedPages(
		func(ctx context.Context, page tfe.ListOptions) (*tfe.GHAInstallationList, error) {
			return c.tfe.GHAInstallations.List(ctx, &tfe.GHAInstallationListOptions{ListOptions: page})
		},
		func(list *tfe.GHAInstallationList) ([]*tfe.GHAInstallation, *tfe.Pagination) {
			return list.Items, list.Pagination
		},
		newGitHubAppInstallation).all(ctx)
}
