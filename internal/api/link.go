package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// link is one member of a relation. It is no object of its own, so only the
// owner's list tells whether it exists.
type link struct {
	relation
	// id names the pair within this process and in errors.
	id, memberID string
}

// add makes the link. The server would accept one that exists, but that is an *ExistsError here:
// with two owners, destroying either would take it from the other.
func (l link) add(ctx context.Context, c *Client) error {
	newEnd := l.owner.id
	if !c.CreatedHere(newEnd) {
		newEnd = l.memberID
	}
	return errorOf(createOnce(ctx, c, creation[string]{
		key:       "link " + l.id,
		lookFirst: !c.CreatedHere(newEnd) || c.CreatedHere(l.id),
		parentID:  newEnd,
		create: func(ctx context.Context) (string, error) {
			if err := l.write(ctx, c, http.MethodPost, []string{l.memberID}); err != nil {
				return "", err
			}
			// The reply is empty. If the check itself fails, the next refresh makes it.
			if ids, err := l.members(ctx); err == nil && !slices.Contains(ids, l.memberID) {
				return "", fmt.Errorf("the server accepted %s, but does not list it among the %s of %s. "+
					"Check that both are in one organization, and that the token can see both", l.memberID, l.name, l.owner.id)
			}
			return l.id, nil
		},
		find: func(ctx context.Context) ([]string, error) {
			if ids, err := l.members(ctx); err != nil || !slices.Contains(ids, l.memberID) {
				return nil, err
			}
			return []string{l.id}, nil
		},
		identify: func(id string) (string, time.Time) { return id, time.Time{} },
	}))
}

// refresh returns nil if the link exists, and a *GoneError if it does not.
func (l link) refresh(ctx context.Context) error {
	// Absence is confirmed by a second read, since pages shift while they are read.
	for _, read := range []func(context.Context) ([]string, error){l.recent, l.members} {
		if ids, err := read(ctx); err != nil || slices.Contains(ids, l.memberID) {
			return err
		}
	}
	return &GoneError{ID: l.id}
}

// remove counts a link that is gone as success, however the server words its refusal.
func (l link) remove(ctx context.Context, c *Client) error {
	err := l.write(ctx, c, http.MethodDelete, []string{l.memberID})
	if err == nil {
		return nil
	}
	if gone, ok := errors.AsType[*GoneError](l.refresh(ctx)); ok {
		c.gone.add(Key{l.name, l.id}, gone.UnseenID)
		return nil
	}
	return err
}
