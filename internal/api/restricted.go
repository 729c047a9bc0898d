package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
)

// restricted is for objects that need more permission than their parent, so that seeing the parent
// does not vouch for a 404. It counts only if the token may also list the object's siblings.
func (s sibling[T]) restricted(ctx context.Context, c *Client) sibling[T] {
	read := s.read
	s.read = func() (T, error) {
		item, err := read()
		if !errors.Is(err, ErrNotFound) || s.parent.id == "" || c.isKnownGone(s.parent.id) {
			return item, err
		}
		_, listErr := remembered(ctx, c, "may list "+s.kind+" of "+s.parent.id, func() (bool, error) {
			_, _, err := s.page(1)
			return true, err
		})
		if listErr != nil {
			err = c.explainMissingList(ctx, listErr, s.parent, s.kind)
		}
		return item, err
	}
	return s
}

// explainMissingList keeps a 404 for a list from passing for a deletion while its parent is there.
func (c *Client) explainMissingList(ctx context.Context, err error, parent Parent, kind string) error {
	if !errors.Is(err, ErrNotFound) || c.isKnownGone(parent.id) {
		return err
	}
	if _, parentErr := getObject[struct{}](ctx, c, route(parent.collection, parent.id), nil); parentErr != nil {
		return parentErr
	}
	return fmt.Errorf("%s.\n\nIt is not taken as deleted, because the token can see %s but may not list its %s", err.Error(), parent.id, kind)
}

// deleteSibling deletes the object that s describes, which is at path.
func deleteSibling[T any](ctx context.Context, c *Client, path string, s sibling[T]) error {
	req, err := c.tfe.NewRequest(http.MethodDelete, path, nil)
	if err == nil {
		err = req.DoJSON(ctx, nil)
	}
	return c.deleted(ctx, cause(err), s.id, s.parent, func() error { return errorOf(s.read()) })
}
