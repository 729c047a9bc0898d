package api

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// relation is an owner's to-many relationship, to which POST adds and from which DELETE removes.
type relation struct {
	owner            Parent
	name, memberType string
	// members reads the IDs afresh. recent may share a read, and fails with a *GoneError if the owner is deleted.
	members, recent func(context.Context) ([]string, error)
}

// change adds first, so that the list is never emptier than is wanted. The replies are empty, so the list tells
// what came of them, and a write whose outcome is in doubt is repeated for whatever is left to do.
func (r relation) change(ctx context.Context, c *Client, add, remove []string) error {
	for attempt := 0; len(add)+len(remove) > 0; attempt++ {
		err := r.write(ctx, c, http.MethodPost, add)
		if err == nil {
			err = r.write(ctx, c, http.MethodDelete, remove)
		}
		if err != nil && !IsUncertain(err) {
			return err
		}
		present, listErr := r.members(ctx)
		if listErr != nil {
			return err // If the writes succeeded, the next refresh makes the check.
		}
		add = slices.DeleteFunc(slices.Clone(add), func(id string) bool { return slices.Contains(present, id) })
		remove = slices.DeleteFunc(slices.Clone(remove), func(id string) bool { return !slices.Contains(present, id) })
		switch left := slices.Concat(add, remove); {
		case len(left) == 0:
		case err == nil:
			return fmt.Errorf("the server accepted the change to the %s of %s, but did not make it for %s. "+
				"Check that they are in one organization, and that the token can see them", r.name, r.owner.id, strings.Join(left, ", "))
		case attempt+1 == createAttempts:
			return err
		default:
			if err := Sleep(ctx, c.config.Timing.backoff(attempt)); err != nil {
				return err
			}
		}
	}
	return nil
}

// write is our own, so that one piece of code serves every relationship.
func (r relation) write(ctx context.Context, c *Client, method string, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	members := make([]Reference, len(ids))
	for i, id := range ids {
		members[i] = Reference{r.memberType, id}
	}
	return writeData(ctx, c, method, route(r.owner.collection, r.owner.id, "relationships", r.name), members)
}
