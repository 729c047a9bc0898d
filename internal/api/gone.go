package api

import (
	"context"
	"errors"
	"fmt"
)

// GoneError reports an object that is deleted, as opposed to hidden from the token.
type GoneError struct{ ID string }

func (e *GoneError) Error() string { return e.ID + " does not exist" }

// Gone tells a refresh to drop the object from state, and a delete that its work is done.
func (*GoneError) Gone() bool { return true }

// IsGone reports whether err proves that an object is deleted.
func IsGone(err error) bool {
	_, ok := errors.AsType[*GoneError](err)
	return ok
}

// Parent is what holds an object. Seeing it shows that the token has not lost its access.
type Parent struct{ collection, id string }

// InOrganization is the parent of workspaces, projects, agent pools and variable sets.
func InOrganization(name string) Parent { return Parent{"organizations", name} }

// InWorkspace is the parent of what belongs to a workspace.
func InWorkspace(id string) Parent { return Parent{"workspaces", id} }

// InAgentPool is the parent of agent tokens.
func InAgentPool(id string) Parent { return Parent{"agent-pools", id} }

// InVariableSet is the parent of a set's variables and attachments.
func InVariableSet(id string) Parent { return Parent{"varsets", id} }

// ConfirmGone interprets the outcome of a request for the object id. A 404 becomes a *GoneError
// only if the token can still see parent, or parent is itself gone. Anything else is passed on.
func (c *Client) ConfirmGone(ctx context.Context, err error, id string, parent Parent) error {
	if !errors.Is(err, ErrNotFound) {
		return err
	}
	if c.isKnownGone(id) {
		return &GoneError{id}
	}
	if doubt := c.vouchFor(ctx, parent); doubt != nil {
		return fmt.Errorf("%w.\n\nIt is not taken as deleted, because %s. Give the token its access back; "+
			"or, if the object really is deleted, forget it with `terraform state rm`", err, doubt.Error())
	}
	c.gone.Store(id, true)
	return &GoneError{id}
}

// deleted records the outcome of a delete, and counts an object that was already gone as success.
// read tells a delete that is not permitted from one that found nothing: both answer 404.
func (c *Client) deleted(ctx context.Context, err error, id string, parent Parent, read func() error) error {
	if errors.Is(err, ErrNotFound) || IsUncertain(err) {
		if after := c.ConfirmGone(ctx, read(), id, parent); IsGone(after) || errors.Is(after, ErrNotFound) {
			err = after
		}
	}
	if err == nil || IsGone(err) {
		c.gone.Store(id, true)
		return nil
	}
	return err
}

// errorOf keeps only the error of a finder's result.
func errorOf[T any](_ T, err error) error { return err }

func (c *Client) isKnownGone(id string) bool {
	_, gone := c.gone.Load(id)
	return gone
}

// vouchFor returns why a 404 beneath parent cannot be trusted, or nil if it can.
func (c *Client) vouchFor(ctx context.Context, parent Parent) error {
	if conn := c.connected.Load(); conn != nil && conn.credential.isRunToken() {
		return errors.New("a run's own token sees too little to tell")
	}
	if c.isKnownGone(parent.id) {
		return nil
	}
	if parent.id != "" {
		_, err := remembered(ctx, c, "visible "+parent.id, func() (bool, error) {
			_, err := getObject[struct{}](ctx, c, route(parent.collection, parent.id), nil)
			return true, err
		})
		switch {
		case err == nil:
			return nil
		case !errors.Is(err, ErrNotFound):
			return fmt.Errorf("checking %s failed: %w", parent.id, err)
		case parent.collection == "organizations":
			return fmt.Errorf("the token cannot see the organization %q either", parent.id)
		}
	}
	if c.config.Organization == "" {
		return errors.New("the token cannot see its parent either, and the provider has no organization against which to check the token")
	}
	return c.vouchFor(ctx, InOrganization(c.config.Organization))
}
