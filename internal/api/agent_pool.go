package api

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// AgentPool is an agent pool as the server reports it.
type AgentPool struct {
	ID                 string    `json:"-"`
	Organization       string    `json:"-"`
	Name               string    `json:"name"`
	OrganizationScoped bool      `json:"organization-scoped"`
	AgentCount         int64     `json:"agent-count"`
	CreatedAt          time.Time `json:"created-at"`

	AllowedWorkspaceIDs  []string `json:"-"`
	AllowedProjectIDs    []string `json:"-"`
	ExcludedWorkspaceIDs []string `json:"-"`
	// WorkspaceIDs are the workspaces that use the pool.
	WorkspaceIDs []string `json:"-"`
}

// NeedsNoGrant reports whether the pool is open to all, or lists the workspace already.
func (p AgentPool) NeedsNoGrant(workspaceID string) bool {
	return p.OrganizationScoped || slices.Contains(p.AllowedWorkspaceIDs, workspaceID)
}

// AgentPoolChange is the body of a create or an update. A list that is not nil replaces the pool's.
type AgentPoolChange struct {
	Name               *string `json:"name,omitzero"`
	OrganizationScoped *bool   `json:"organization-scoped,omitzero"`

	AllowedWorkspaceIDs  []string `json:"-"`
	AllowedProjectIDs    []string `json:"-"`
	ExcludedWorkspaceIDs []string `json:"-"`
}

func newAgentPool(data object[AgentPool]) AgentPool {
	pool := data.Attributes
	pool.ID = data.ID
	pool.Organization = data.Relationships["organization"].one().ID
	pool.AllowedWorkspaceIDs = data.Relationships["allowed-workspaces"].ids()
	pool.AllowedProjectIDs = data.Relationships["allowed-projects"].ids()
	pool.ExcludedWorkspaceIDs = data.Relationships["excluded-workspaces"].ids()
	pool.WorkspaceIDs = data.Relationships["workspaces"].ids()
	return pool
}

// AgentPools holds the calls for agent pools.
// They use our own documents: go-tfe's update cannot change a pool and empty its lists in one request.
type AgentPools struct{ client *Client }

// AgentPools returns those calls.
func (c *Client) AgentPools() AgentPools { return AgentPools{c} }

func agentPoolsIn(ns AgentPools, organization string) collection[AgentPool] {
	return collection[AgentPool]{
		client: ns.client, kind: "agent-pools", plural: "pools", parent: InOrganization(organization),
		get: ns.Get, remove: ns.client.tfe.AgentPools.Delete,
		page: objectPages(ns.client, route("organizations", organization, "agent-pools"), nil, newAgentPool),
		idOf: func(p AgentPool) string { return p.ID },
	}
}

// Get reads a pool afresh.
func (ns AgentPools) Get(ctx context.Context, id string) (AgentPool, error) {
	got, err := getObject[AgentPool](ctx, ns.client, route("agent-pools", id), nil)
	return newAgentPool(got.Data), err
}

// Refresh reads a managed pool. The error is a *GoneError if it is deleted.
func (ns AgentPools) Refresh(ctx context.Context, organization, id string) (AgentPool, error) {
	// Every workspace that was granted access asks for its pool too.
	return readOnceIfBulk(ctx, ns.client, "pool "+id, func() (AgentPool, error) { return agentPoolsIn(ns, organization).refresh(ctx, id) })
}

// List streams the pools of an organization.
func (ns AgentPools) List(ctx context.Context, organization string) iter.Seq2[AgentPool, error] {
	return agentPoolsIn(ns, organization).list(ctx)
}

// ByName finds the pool of exactly that name.
func (ns AgentPools) ByName(ctx context.Context, organization, name string) (AgentPool, error) {
	pools := objects(ctx, ns.client, route("organizations", organization, "agent-pools"), url.Values{"q": {name}}, newAgentPool)
	return first(where(pools, func(p AgentPool) bool { return p.Name == name }), noneNamed("agent pool", name, "organization "+organization))
}

func (ns AgentPools) write(ctx context.Context, method, path string, change AgentPoolChange) (AgentPool, error) {
	body := newObject("agent-pools", &change)
	body.Relationships = map[string]relationship{}
	if change.AllowedWorkspaceIDs != nil {
		body.Relationships["allowed-workspaces"] = toMany("workspaces", change.AllowedWorkspaceIDs)
	}
	if change.AllowedProjectIDs != nil {
		body.Relationships["allowed-projects"] = toMany("projects", change.AllowedProjectIDs)
	}
	if change.ExcludedWorkspaceIDs != nil {
		body.Relationships["excluded-workspaces"] = toMany("workspaces", change.ExcludedWorkspaceIDs)
	}
	got, err := writeObject[AgentPool](ctx, ns.client, method, path, body)
	return newAgentPool(got.Data), err
}

// Create makes a pool once. The error is an *ExistsError if its name is taken.
func (ns AgentPools) Create(ctx context.Context, organization string, change AgentPoolChange) (AgentPool, error) {
	return createOnce(ctx, ns.client, creation[AgentPool]{
		key: strings.ToLower("pool " + organization + "/" + *change.Name),
		create: func(ctx context.Context) (AgentPool, error) {
			return ns.write(ctx, http.MethodPost, route("organizations", organization, "agent-pools"), change)
		},
		find: func(ctx context.Context) ([]AgentPool, error) {
			return asList(ns.ByName(ctx, organization, *change.Name))
		},
		identify: func(p AgentPool) (string, time.Time) { return p.ID, p.CreatedAt },
	})
}

// Update sends change and returns the result.
func (ns AgentPools) Update(ctx context.Context, id string, change AgentPoolChange) (AgentPool, error) {
	unlock, err := ns.client.locks.lock(ctx, "scope of "+id)
	if err != nil {
		return AgentPool{}, err
	}
	defer unlock()
	return ns.write(ctx, http.MethodPatch, route("agent-pools", id), change)
}

// Delete deletes a pool. The server refuses while a workspace uses it.
func (ns AgentPools) Delete(ctx context.Context, organization, id string) error {
	return agentPoolsIn(ns, organization).delete(ctx, id)
}

const grantAttempts = 5

// SetAccess adds one workspace to a pool's allowed list, or takes it off. The API can
// only replace the whole list, so this process changes it one workspace at a time.
func (ns AgentPools) SetAccess(ctx context.Context, poolID, workspaceID string, allowed bool) error {
	unlock, err := ns.client.locks.lock(ctx, "scope of "+poolID)
	if err != nil {
		return err
	}
	defer unlock()

	for attempt := range grantAttempts {
		pool, readErr := ns.Get(ctx, poolID)
		if !allowed && errors.Is(readErr, ErrNotFound) {
			return nil
		}
		if readErr != nil || slices.Contains(pool.AllowedWorkspaceIDs, workspaceID) == allowed {
			return readErr
		}
		ids := slices.DeleteFunc(pool.AllowedWorkspaceIDs, func(id string) bool {
			return id == workspaceID || ns.client.gone.has(InWorkspace(id))
		})
		if allowed {
			ids = append(ids, workspaceID)
		}
		pool, err = ns.write(ctx, http.MethodPatch, route("agent-pools", poolID), AgentPoolChange{AllowedWorkspaceIDs: ids})
		// A pool that is open to all has no need to keep a list.
		if err == nil && (pool.OrganizationScoped || slices.Contains(pool.AllowedWorkspaceIDs, workspaceID) == allowed) {
			return nil
		}
		// A listed workspace may have been deleted since the read, which spoils the whole list. OTF answers 500 to that.
		if err != nil && !errors.Is(err, ErrNotFound) && !errors.Is(err, ErrInvalid) && StatusOf(err) != http.StatusInternalServerError {
			return err
		}
		if err := Sleep(ctx, ns.client.config.Timing.backoff(attempt)); err != nil {
			return err
		}
	}
	if err == nil {
		err = fmt.Errorf("the server accepted the new allowed list of %s but did not keep it", poolID)
	}
	return err
}
