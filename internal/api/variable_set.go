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
	Name        *string  `json:"name,omitzero"`
	Description *string  `json:"description,omitzero"`
	Global      *bool    `json:"global,omitzero"`
	Priority    *bool    `json:"priority,omitzero"`
	StackIDs    []string `json:"-"`
	// ParentProjectID and WorkspaceIDs are for a create only.
	ParentProjectID *string  `json:"-"`
	WorkspaceIDs    []string `json:"-"`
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

// VariableSets holds the calls for variable sets.
// They use our own documents: go-tfe drops the counts that show when a list of members is cut short.
type VariableSets struct{ client *Client }

// VariableSets returns those calls.
func (c *Client) VariableSets() VariableSets { return VariableSets{c} }

// withAllMembers asks again, with includes, for the members that a reply left out.
func (ns VariableSets) withAllMembers(ctx context.Context, set VariableSet, err error) (VariableSet, error) {
	if err != nil || len(set.unlisted) == 0 {
		return set, err
	}
	got, err := getObject[variableSetAttributes](ctx, ns.client, route("varsets", set.ID),
		url.Values{"include": {strings.Join(set.unlisted, ",")}})
	return newVariableSet(got.Data), err
}

// Get reads a set afresh.
func (ns VariableSets) Get(ctx context.Context, id string) (VariableSet, error) {
	got, err := getObject[variableSetAttributes](ctx, ns.client, route("varsets", id), nil)
	return ns.withAllMembers(ctx, newVariableSet(got.Data), err)
}

func variableSetsIn(ns VariableSets, organization string) collection[VariableSet] {
	return collection[VariableSet]{
		client: ns.client, kind: "varsets", plural: "variable sets", parent: InOrganization(organization), needsOwnPermission: true,
		get: ns.Get, remove: ns.client.tfe.VariableSets.Delete,
		page: objectPages(ns.client, route("organizations", organization, "varsets"), nil, newVariableSet),
		idOf: func(s VariableSet) string { return s.ID },
	}
}

// Refresh reads a managed set. The error is a *GoneError if it is deleted.
func (ns VariableSets) Refresh(ctx context.Context, organization, id string) (VariableSet, error) {
	// Each of its attachments asks for the set too.
	return readOnceIfBulk(ctx, ns.client, "variable set "+id, func() (VariableSet, error) {
		set, err := variableSetsIn(ns, organization).refresh(ctx, id)
		return ns.withAllMembers(ctx, set, err)
	})
}

// List streams the sets of an organization.
func (ns VariableSets) List(ctx context.Context, organization string) iter.Seq2[VariableSet, error] {
	return flatten(variableSetsIn(ns, organization).list(ctx), func(set VariableSet) ([]VariableSet, error) {
		set, err := ns.withAllMembers(ctx, set, nil)
		return []VariableSet{set}, err
	})
}

func (ns VariableSets) search(ctx context.Context, organization, name string) iter.Seq2[VariableSet, error] {
	return objects(ctx, ns.client, route("organizations", organization, "varsets"), url.Values{"q": {name}}, newVariableSet)
}

// ByName finds the set of exactly that name.
func (ns VariableSets) ByName(ctx context.Context, organization, name string) (VariableSet, error) {
	set, err := findNamed(ctx, ns.client, nameSearch[VariableSet]{
		noun: "variable set", organization: organization, name: name, filtered: true,
		candidates: ns.search(ctx, organization, name),
		identify:   func(s VariableSet) (string, string) { return s.ID, s.Name },
	})
	return ns.withAllMembers(ctx, set, err)
}

func (ns VariableSets) write(ctx context.Context, method, path string, change VariableSetChange) (VariableSet, error) {
	body := newObject("varsets", &change)
	body.Relationships = map[string]relationship{}
	if change.ParentProjectID != nil {
		body.Relationships["parent"] = toOne("projects", *change.ParentProjectID)
	}
	if len(change.WorkspaceIDs) > 0 {
		body.Relationships["workspaces"] = toMany("workspaces", change.WorkspaceIDs)
	}
	if change.StackIDs != nil {
		body.Relationships["stacks"] = toMany("stacks", change.StackIDs)
	}
	got, err := writeObject[variableSetAttributes](ctx, ns.client, method, path, body)
	set := newVariableSet(got.Data)
	// A failed read must not cost the ID of a set that was written.
	if whole, readErr := ns.withAllMembers(ctx, set, err); readErr == nil {
		set = whole
	}
	return set, err
}

// Create makes a set once. The error is an *ExistsError if its name is taken.
func (ns VariableSets) Create(ctx context.Context, organization string, change VariableSetChange) (VariableSet, error) {
	return createOnce(ctx, ns.client, creation[VariableSet]{
		key:       strings.ToLower("variable set " + organization + "/" + *change.Name),
		lookFirst: true, // Sets show no age.
		create: func(ctx context.Context) (VariableSet, error) {
			return ns.write(ctx, http.MethodPost, route("organizations", organization, "varsets"), change)
		},
		find: func(ctx context.Context) ([]VariableSet, error) {
			return Collect(where(ns.search(ctx, organization, *change.Name), func(s VariableSet) bool { return s.Name == *change.Name }))
		},
		identify: func(s VariableSet) (string, time.Time) { return s.ID, time.Time{} },
	})
}

// Update sends change and returns the result.
func (ns VariableSets) Update(ctx context.Context, id string, change VariableSetChange) (VariableSet, error) {
	return ns.write(ctx, http.MethodPatch, route("varsets", id), change)
}

// Delete deletes a set with its variables.
func (ns VariableSets) Delete(ctx context.Context, organization, id string) error {
	return variableSetsIn(ns, organization).delete(ctx, id)
}
