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

// AgentPool reads a pool afresh.
func (c *Client) AgentPool(ctx context.Context, id string) (AgentPool, error) {
	got, err := getObject[AgentPool](ctx, c, route("agent-pools", id), nil)
	return newAgentPool(got.Data), err
}

// RefreshAgentPool reads a managed pool. The error is a *GoneError if it is deleted.
func (c *Client) RefreshAgentPool(ctx context.Context, organization, id string) (AgentPool, error) {
	// Every workspace that was granted access asks for its pool too.
	return shared(ctx, c, "pool "+id, func() (AgentPool, error) {
		return refreshSibling(ctx, c, sibling[AgentPool]{
			id: id, parent: InOrganization(organization), kind: "pools",
			page: objectPages(ctx, c, route("organizations", organization, "agent-pools"), nil, newAgentPool),
			idOf: func(p AgentPool) string { return p.ID },
			read: func() (AgentPool, error) { return c.AgentPool(ctx, id) },
		})
	})
}

// AgentPools streams the pools of an organization.
func (c *Client) AgentPools(ctx context.Context, organization string) iter.Seq2[AgentPool, error] {
	return objects(ctx, c, route("organizations", organization, "agent-pools"), nil, newAgentPool)
}

// AgentPoolByName finds the pool of exactly that name.
func (c *Client) AgentPoolByName(ctx context.Context, organization, name string) (AgentPool, error) {
	pools := objects(ctx, c, route("organizations", organization, "agent-pools"), url.Values{"q": {name}}, newAgentPool)
	return first(where(pools, func(p AgentPool) bool { return p.Name == name }), noneNamed("agent pool", name, "organization "+organization))
}

func (c *Client) writeAgentPool(ctx context.Context, method, path string, change AgentPoolChange) (AgentPool, error) {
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
	got, err := writeObject[AgentPool](ctx, c, method, path, body)
	return newAgentPool(got.Data), err
}

// CreateAgentPool makes a pool once. The error is an *ExistsError if its name is taken.
func (c *Client) CreateAgentPool(ctx context.Context, organization string, change AgentPoolChange) (AgentPool, error) {
	return createOnce(ctx, c, creation[AgentPool]{
		key: strings.ToLower("pool " + organization + "/" + *change.Name),
		create: func(ctx context.Context) (AgentPool, error) {
			return c.writeAgentPool(ctx, http.MethodPost, route("organizations", organization, "agent-pools"), change)
		},
		find: func(ctx context.Context) ([]AgentPool, error) {
			return asList(c.AgentPoolByName(ctx, organization, *change.Name))
		},
		identify: func(p AgentPool) (string, time.Time) { return p.ID, p.CreatedAt },
	})
}

// UpdateAgentPool sends change and returns the result.
func (c *Client) UpdateAgentPool(ctx context.Context, id string, change AgentPoolChange) (AgentPool, error) {
	unlock, err := c.locks.lock(ctx, "scope of "+id)
	if err != nil {
		return AgentPool{}, err
	}
	defer unlock()
	return c.writeAgentPool(ctx, http.MethodPatch, route("agent-pools", id), change)
}

// DeleteAgentPool deletes a pool. The server refuses while a workspace uses it.
func (c *Client) DeleteAgentPool(ctx context.Context, organization, id string) error {
	return c.deleted(ctx, cause(c.tfe.AgentPools.Delete(ctx, id)), id, InOrganization(organization),
		func() error { return errorOf(c.AgentPool(ctx, id)) })
}

const grantAttempts = 5

// SetAgentPoolAccess adds one workspace to a pool's allowed list, or takes it off. The API can
// only replace the whole list, so this process changes it one workspace at a time.
func (c *Client) SetAgentPoolAccess(ctx context.Context, poolID, workspaceID string, allowed bool) error {
	unlock, err := c.locks.lock(ctx, "scope of "+poolID)
	if err != nil {
		return err
	}
	defer unlock()

	for attempt := range grantAttempts {
		pool, readErr := c.AgentPool(ctx, poolID)
		if !allowed && errors.Is(readErr, ErrNotFound) {
			return nil
		}
		if readErr != nil || slices.Contains(pool.AllowedWorkspaceIDs, workspaceID) == allowed {
			return readErr
		}
		ids := slices.DeleteFunc(pool.AllowedWorkspaceIDs, func(id string) bool { return id == workspaceID || c.isKnownGone(id) })
		if allowed {
			ids = append(ids, workspaceID)
		}
		pool, err = c.writeAgentPool(ctx, http.MethodPatch, route("agent-pools", poolID), AgentPoolChange{AllowedWorkspaceIDs: ids})
		// A pool that is open to all has no need to keep a list.
		if err == nil && (pool.OrganizationScoped || slices.Contains(pool.AllowedWorkspaceIDs, workspaceID) == allowed) {
			return nil
		}
		// A listed workspace may have been deleted since the read, which spoils the whole list. OTF answers 500 to that.
		if err != nil && !errors.Is(err, ErrNotFound) && !errors.Is(err, ErrInvalid) && StatusOf(err) != http.StatusInternalServerError {
			return err
		}
		if err := Sleep(ctx, c.config.Timing.backoff(attempt)); err != nil {
			return err
		}
	}
	if err == nil {
		err = fmt.Errorf("the server accepted the new allowed list of %s but did not keep it", poolID)
	}
	return err
}
