package api

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// nameSearch describes a lookup by name in a list that the server may filter loosely or not at all.
type nameSearch[T any] struct {
	noun, organization, name string
	// filtered is true when candidates depends on the name. Otherwise all names share one list.
	filtered   bool
	candidates iter.Seq2[T, error]
	identify   func(T) (id, name string)
}

// findNamed returns the one object of exactly that name. Lookups share what they read, but a
// miss is checked afresh: another provider may have made the object a moment ago.
func findNamed[T any](ctx context.Context, c *Client, search nameSearch[T]) (T, error) {
	key := search.noun + " candidates in " + search.organization
	if search.filtered {
		key += "/" + search.name
	}
	fresh := false
	all, err := readOnceIfBulk(ctx, c, key, func() ([]T, error) {
		fresh = true
		return Collect(search.candidates)
	})
	if err == nil && !fresh && !slices.ContainsFunc(all, search.matches) {
		all, err = Collect(search.candidates)
	}

	var (
		found, none T
		ids         []string
	)
	for _, item := range all {
		if id, _ := search.identify(item); search.matches(item) && !slices.Contains(ids, id) {
			found, ids = item, append(ids, id)
		}
	}
	switch {
	case err != nil:
		return none, err
	case len(ids) == 0:
		return none, noneNamed(search.noun, search.name, "organization "+search.organization)
	case len(ids) > 1:
		return none, fmt.Errorf("more than one %s is named %q: %s. Give the ID instead", search.noun, search.name, strings.Join(ids, ", "))
	}
	return found, nil
}

func (search nameSearch[T]) matches(item T) bool {
	_, name := search.identify(item)
	return name == search.name
}

// FindWorkspaceID is Workspaces.ID, for the tables that treat workspaces and projects alike.
func FindWorkspaceID(ctx context.Context, c *Client, organization, name string) (string, error) {
	return c.Workspaces().ID(ctx, organization, name)
}

// FindProjectID is Projects.ID, for the same tables.
func FindProjectID(ctx context.Context, c *Client, organization, nameOrID string) (string, error) {
	return c.Projects().ID(ctx, organization, nameOrID)
}
