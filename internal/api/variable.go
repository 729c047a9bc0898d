package api

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"maps"
	"net/http"
	"slices"
	"time"
)

// Variable is a variable of a workspace or of a variable set. A sensitive one has no Value.
type Variable struct {
	ID          string    `json:"-"`
	Key         string    `json:"key"`
	Value       string    `json:"value"`
	Description string    `json:"description"`
	Category    string    `json:"category"`
	HCL         bool      `json:"hcl"`
	Sensitive   bool      `json:"sensitive"`
	VersionID   string    `json:"version-id"`
	CreatedAt   time.Time `json:"created-at"`
	// SetID is blank for a workspace's own variable.
	SetID string `json:"-"`
}

// VariableChange is the body of a create or an update. Only what is set is sent.
type VariableChange struct {
	Key         *string `json:"key,omitzero"`
	Value       *string `json:"value,omitzero"`
	Description *string `json:"description,omitzero"`
	Category    *string `json:"category,omitzero"`
	HCL         *bool   `json:"hcl,omitzero"`
	Sensitive   *bool   `json:"sensitive,omitzero"`
}

// variablesPath is where the variables of a workspace or a variable set are.
func variablesPath(owner Parent) string {
	if owner.collection == "varsets" {
		return route("varsets", owner.id, "relationships", "vars")
	}
	return route("workspaces", owner.id, "vars")
}

func newVariable(data object[Variable]) Variable {
	data.Attributes.ID, data.Attributes.SetID = data.ID, data.Relationships["varset"].one().ID
	return data.Attributes
}

// variables returns nil unless the reply held every variable that it refers to.
func (index included) variables(relationships map[string]relationship) map[string]Variable {
	listed := relationships["vars"].many()
	if listed == nil {
		return nil
	}
	variables := make(map[string]Variable, len(listed))
	for _, reference := range listed {
		variable := Variable{ID: reference.ID}
		if json.Unmarshal(index[reference].Attributes, &variable) != nil || variable.Key == "" {
			return nil
		}
		variables[variable.ID] = variable
	}
	return variables
}

// Variables holds the calls for variables.
// They use our own documents: go-tfe drops a variable's age and its set.
type Variables struct{ client *Client }

// Variables returns those calls.
func (c *Client) Variables() Variables { return Variables{c} }

func variablesIn(ns Variables, owner Parent) collection[Variable] {
	remove := ns.client.tfe.Variables.Delete
	if owner.collection == "varsets" {
		remove = ns.client.tfe.VariableSetVariables.Delete
	}
	return collection[Variable]{
		client: ns.client, kind: "vars", plural: "variables", parent: owner, needsOwnPermission: true,
		get:    func(ctx context.Context, id string) (Variable, error) { return ns.Get(ctx, owner, id) },
		remove: func(ctx context.Context, id string) error { return remove(ctx, owner.id, id) },
		page:   objectPages(ns.client, variablesPath(owner), nil, newVariable),
		idOf:   func(v Variable) string { return v.ID },
	}
}

// List streams the variables of a workspace or a variable set.
func (ns Variables) List(ctx context.Context, owner Parent) iter.Seq2[Variable, error] {
	return variablesIn(ns, owner).list(ctx)
}

// Effective reads afresh the variables that a new run would get, those of variable sets included.
func (ns Variables) Effective(ctx context.Context, workspaceID string) ([]Variable, error) {
	return Collect(objects(ctx, ns.client, route("workspaces", workspaceID, "all-vars"), nil, newVariable))
}

// Get reads a variable afresh.
func (ns Variables) Get(ctx context.Context, owner Parent, id string) (Variable, error) {
	got, err := getObject[Variable](ctx, ns.client, variablesPath(owner)+"/"+route(id), nil)
	return newVariable(got.Data), err
}

// ByKey finds a variable by category and key.
func (ns Variables) ByKey(ctx context.Context, owner Parent, category, key string) (Variable, error) {
	named := func(v Variable) bool { return v.Key == key && v.Category == category }
	return first(where(ns.List(ctx, owner), named), noneNamed(category+" variable", key, owner.id))
}

// Refresh reads a managed variable, from its workspace's reply or its owner's list where
// that is cheaper. The error is a *GoneError if it is deleted.
func (ns Variables) Refresh(ctx context.Context, owner Parent, id string) (Variable, error) {
	if ns.client.config.BulkRefresh && !ns.client.gone.has(owner) {
		if variable, ok := ns.fromSharedReads(ctx, owner)[id]; ok {
			return variable, nil
		}
	}
	return variablesIn(ns, owner).getOrGone(ctx, id)
}

// fromSharedReads returns nil on any failure; the single read that follows reports it.
func (ns Variables) fromSharedReads(ctx context.Context, owner Parent) map[string]Variable {
	if owner.collection == "workspaces" {
		if w, err := ns.client.Workspaces().fromFleet(WithoutRetry(ctx), "", owner.id); err == nil && w.variables != nil {
			return w.variables
		}
	}
	variables, _ := readOnce(ctx, ns.client, "variables of "+owner.id, func() (map[string]Variable, error) {
		all, err := Collect(ns.List(WithoutRetry(ctx), owner))
		byID := make(map[string]Variable, len(all))
		for _, variable := range all {
			byID[variable.ID] = variable
		}
		return byID, err
	})
	return variables
}

// WorkspaceVariable is a variable together with the workspace that it belongs to.
type WorkspaceVariable struct {
	Variable
	Workspace Workspace
}

// InOrganization streams the variables of the matching workspaces. They come with the list
// pages, unless the server leaves them out.
func (ns Variables) InOrganization(ctx context.Context, organization string, filter WorkspaceFilter) iter.Seq2[WorkspaceVariable, error] {
	return flatten(ns.client.Workspaces().list(ctx, organization, filter, includeTags|includeVariables),
		func(w Workspace) ([]WorkspaceVariable, error) {
			all := sortedVariables(w.variables)
			var err error
			if w.variables == nil {
				all, err = Collect(ns.List(ctx, InWorkspace(w.ID)))
			}
			owned := make([]WorkspaceVariable, len(all))
			for i, variable := range all {
				owned[i] = WorkspaceVariable{variable, w}
			}
			return owned, err
		})
}

func sortedVariables(byID map[string]Variable) []Variable {
	return slices.SortedFunc(maps.Values(byID), func(a, b Variable) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Category, b.Category))
	})
}

// Create makes a variable once. The error is an *ExistsError if its key is taken.
func (ns Variables) Create(ctx context.Context, owner Parent, change VariableChange) (Variable, error) {
	return createOnce(ctx, ns.client, creation[Variable]{
		key:      "variable " + owner.id + "/" + *change.Category + "/" + *change.Key,
		parentID: owner.id,
		create: func(ctx context.Context) (Variable, error) {
			got, err := writeObject[Variable](ctx, ns.client, http.MethodPost, variablesPath(owner), newObject("vars", &change))
			return newVariable(got.Data), err
		},
		find: func(ctx context.Context) ([]Variable, error) {
			return asList(ns.ByKey(ctx, owner, *change.Category, *change.Key))
		},
		identify: func(v Variable) (string, time.Time) { return v.ID, v.CreatedAt },
	})
}

// Update sends change and returns the result.
func (ns Variables) Update(ctx context.Context, owner Parent, id string, change VariableChange) (Variable, error) {
	body := object[*VariableChange]{ID: id, Type: "vars", Attributes: &change}
	got, err := writeObject[Variable](ctx, ns.client, http.MethodPatch, variablesPath(owner)+"/"+route(id), body)
	return newVariable(got.Data), err
}

// Delete deletes a variable.
func (ns Variables) Delete(ctx context.Context, owner Parent, id string) error {
	return variablesIn(ns, owner).delete(ctx, id)
}
