package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

// GoneError reports an object that is taken as deleted, as opposed to hidden from the token.
type GoneError struct {
	ID string
	// UnseenID is blank if there is proof. Otherwise it is the object or its parent, for which only
	// the organization vouches: a token can see that and still lose one project or workspace.
	UnseenID string
}

func (e *GoneError) Error() string { return e.ID + " does not exist" }

// Gone tells a refresh to drop the object from state, and a delete that its work is done.
func (*GoneError) Gone() bool { return true }

// Doubt returns UnseenID.
func (e *GoneError) Doubt() string { return e.UnseenID }

// Doubt returns the UnseenID with which this operation took an object as deleted, or else blank.
func (c *Client) Doubt(id string) string {
	stored, _ := c.gone.Load(id)
	unseenID, _ := stored.(string)
	return unseenID
}

// IsGone reports whether err says that an object is deleted.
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
		return &GoneError{id, c.Doubt(id)}
	}
	unseenID, doubt := c.vouchFor(ctx, id, parent)
	if doubt != nil {
		return fmt.Errorf("%w.\n\nIt is not taken as deleted, because %s. Give the token its access back; "+
			"or, if the object really is deleted, forget it with `terraform state rm`", err, doubt.Error())
	}
	c.gone.Store(id, unseenID)
	return &GoneError{id, unseenID}
}

// deleted records the outcome of a delete, and counts an object that was already gone as success.
// read tells a delete that is not permitted from one that found nothing: both answer 404.
func (c *Client) deleted(ctx context.Context, err error, id string, parent Parent, read func() error) error {
	if errors.Is(err, ErrNotFound) || IsUncertain(err) {
		switch after := c.ConfirmGone(ctx, read(), id, parent); {
		case IsGone(after) && IsUncertain(err):
			err = nil // Only its reply was lost.
		case IsGone(after):
			return nil
		case errors.Is(after, ErrNotFound):
			return after
		}
	}
	if err == nil {
		c.gone.Store(id, "")
	}
	return err
}

// errorOf keeps only the error of a finder's result.
func errorOf[T any](_ T, err error) error { return err }

func (c *Client) isKnownGone(id string) bool {
	_, gone := c.gone.Load(id)
	return gone
}

// vouchFor returns why a 404 for id beneath parent cannot be trusted, or else the GoneError's UnseenID.
func (c *Client) vouchFor(ctx context.Context, id string, parent Parent) (unseenID string, _ error) {
	if conn := c.connected.Load(); conn != nil && conn.credential.isRunToken() {
		return "", errors.New("a run's own token sees too little to tell")
	}
	if c.isKnownGone(parent.id) {
		return c.Doubt(parent.id), nil
	}
	if parent.id != "" {
		_, err := remembered(ctx, c, "visible "+parent.id, func() (bool, error) {
			_, err := getObject[struct{}](ctx, c, route(parent.collection, parent.id), nil)
			return true, err
		})
		isOrganization := parent.collection == "organizations"
		switch {
		case err == nil && isOrganization:
			return id, nil
		case err == nil:
			return "", nil
		case !errors.Is(err, ErrNotFound):
			return "", fmt.Errorf("checking %s failed: %w", parent.id, err)
		case isOrganization:
			return "", fmt.Errorf("the token cannot see the organization %q either", parent.id)
		}
	}
	if c.config.Organization == "" {
		return "", errors.New("the token cannot see its parent either, and the provider has no organization against which to check the token")
	}
	return c.vouchFor(ctx, cmp.Or(parent.id, id), InOrganization(c.config.Organization))
}
