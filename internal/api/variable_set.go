package api

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// VariableSet is a variable set as the server reports it.
type VariableSet struct {
	ID              string `json:"-"`
	Organization    string `json:"-"`
	ParentProjectID string `json:"-"`
	Name            string `json:"name"`
	Description     string `json:"description"`
	Global          bool   `json:"global"`
	Priority        bool   `json:"priority"`

	// WorkspaceIDs, ProjectIDs and StackIDs are the direct attachments.
	WorkspaceIDs []string `json:"-"`
	ProjectIDs   []string `json:"-"`
	StackIDs     []string `json:"-"`
	VariableIDs  []string `json:"-"`

	// unlisted names the relationships of which the reply counted more members than it listed.
	unlisted []string
}

type variableSetAttributes struct {
	VariableSet
	WorkspaceCount int `json:"workspace-count"`
	ProjectCount   int `json:"project-count"`
	StackCount     int `json:"stack-count"`
	VariableCount  int `json:"var-count"`
}

// VariableSetChange is the body of a create or an update. Only what is set is sent.
type VariableSetChange struct {
	Name        *string `json:"name,omitzero"`
	Description *string `json:"description,omitzero"`
	Global      *bool   `json:"global,omitzero"`
	Priority    *bool   `json:"priority,omitzero"`
	// ParentProjectID is for a create only.
	ParentProjectID *string  `json:"-"`
	StackIDs        []string `json:"-"`
}

func newVariableSet(data object[variableSetAttributes]) VariableSet {
	set, counts := data.Attributes.VariableSet, data.Attributes
	set.ID, set.Organization = data.ID, data.Relationships["organization"].one().ID
	if parent := data.Relationships["parent"].one(); parent.Type == "projects" {
		set.ParentProjectID = parent.ID
	}
	members := func(name string, count int) []string {
		ids := data.Relationships[name].ids()
		// A global set may count everything that it reaches.
		if len(ids) < count && (!set.Global || name == "vars") {
			set.unlisted = append(set.unlisted, name)
		}
		return ids
	}
	set.WorkspaceIDs = members("workspaces", counts.WorkspaceCount)
	set.ProjectIDs = members("projects", counts.ProjectCount)
	set.StackIDs = members("stacks", counts.StackCount)
	set.VariableIDs = members("vars", counts.VariableCount)
	return set
}

// withAllMembers asks again, with includes, for the members that a reply left out.
func (c *Client) withAllMembers(ctx context.Context, set VariableSet, err error) (VariableSet, error) {
	if err != nil || len(set.unlisted) == 0 {
		return set, err
	}
	got, err := getObject[variableSetAttributes](ctx, c, route("varsets", set.ID), url.Values{"include": {strings.Join(set.unlisted, ",")}})
	return newVariableSet(got.Data), err
}

// VariableSet reads a set afresh.
func (c *Client) VariableSet(ctx context.Context, id string) (VariableSet, error) {
	got, err := getObject[variableSetAttributes](ctx, c, route("varsets", id), nil)
	return c.withAllMembers(ctx, newVariableSet(got.Data), err)
}

func (c *Client) variableSetSibling(ctx context.Context, organization, id string) sibling[VariableSet] {
	return sibling[VariableSet]{
		id: id, parent: InOrganization(organization), kind: "variable sets",
		page: objectPages(ctx, c, route("organizations", organization, "varsets"), nil, newVariableSet),
		idOf: func(s VariableSet) string { return s.ID },
		read: func() (VariableSet, error) { return c.VariableSet(ctx, id) },
	}.restricted(ctx, c)
}

// RefreshVariableSet reads a managed set. The error is a *GoneError if it is deleted.
func (c *Client) RefreshVariableSet(ctx context.Context, organization, id string) (VariableSet, error) {
	// Each of its attachments asks for the set too.
	return shared(ctx, c, "variable set "+id, func() (VariableSet, error) {
		set, err := refreshSibling(ctx, c, c.variableSetSibling(ctx, organization, id))
		return c.withAllMembers(ctx, set, err)
	})
}

func (c *Client) searchVariableSets(ctx context.Context, organization, name string) iter.Seq2[VariableSet, error] {
	return objects(ctx, c, route("organizations", organization, "varsets"), url.Values{"q": {name}}, newVariableSet)
}

// VariableSetByName finds the set of exactly that name.
func (c *Client) VariableSetByName(ctx context.Context, organization, name string) (VariableSet, error) {
	set, err := findNamed(ctx, c, nameSearch[VariableSet]{
		noun: "variable set", organization: organization, name: name, filtered: true,
		candidates: c.searchVariableSets(ctx, organization, name),
		identify:   func(s VariableSet) (string, string) { return s.ID, s.Name },
	})
	return c.withAllMembers(ctx, set, err)
}

func (c *Client) writeVariableSet(ctx context.Context, method, path string, change VariableSetChange) (VariableSet, error) {
	body := newObject("varsets", &change)
	body.Relationships = map[string]relationship{}
	if change.ParentProjectID != nil {
		body.Relationships["parent"] = toOne("projects", *change.ParentProjectID)
	}
	if change.StackIDs != nil {
		body.Relationships["stacks"] = toMany("stacks", change.StackIDs)
	}
	got, err := writeObject[variableSetAttributes](ctx, c, method, path, body)
	set := newVariableSet(got.Data)
	// A failed read must not cost the ID of a set that was written.
	if whole, readErr := c.withAllMembers(ctx, set, err); readErr == nil {
		set = whole
	}
	return set, err
}

// CreateVariableSet makes a set once. The error is an *ExistsError if its name is taken.
func (c *Client) CreateVariableSet(ctx context.Context, organization string, change VariableSetChange) (VariableSet, error) {
	return createOnce(ctx, c, creation[VariableSet]{
		key:       strings.ToLower("variable set " + organization + "/" + *change.Name),
		lookFirst: true, // Sets show no age.
		create: func(ctx context.Context) (VariableSet, error) {
			return c.writeVariableSet(ctx, http.MethodPost, route("organizations", organization, "varsets"), change)
		},
		find: func(ctx context.Context) ([]VariableSet, error) {
			return Collect(where(c.searchVariableSets(ctx, organization, *change.Name), func(s VariableSet) bool { return s.Name == *change.Name }))
		},
		identify: func(s VariableSet) (string, time.Time) { return s.ID, time.Time{} },
	})
}

// UpdateVariableSet sends change and returns the result.
func (c *Client) UpdateVariableSet(ctx context.Context, id string, change VariableSetChange) (VariableSet, error) {
	return c.writeVariableSet(ctx, http.MethodPatch, route("varsets", id), change)
}

// DeleteVariableSet deletes a set with its variables.
func (c *Client) DeleteVariableSet(ctx context.Context, organization, id string) error {
	return deleteSibling(ctx, c, route("varsets", id), c.variableSetSibling(ctx, organization, id))
}
