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
	// the organization or the account vouches: a token can see that and still lose one project or workspace.
	UnseenID string
}

func (e *GoneError) Error() string { return e.ID + " does not exist" }

// Gone tells a refresh to drop the object from state, and a delete that its work is done.
func (*GoneError) Gone() bool { return true }

// Doubt returns UnseenID.
func (e *GoneError) Doubt() string { return e.UnseenID }

// Doubt returns the UnseenID with which this operation took an object as deleted, or else blank.
func (c *Client) Doubt(id string) string { return c.gone.doubtOf(id) }

// IsGone reports whether err says that an object is deleted.
func IsGone(err error) bool {
	_, ok := errors.AsType[*GoneError](err)
	return ok
}

// Key names one object. An ID alone would not: an organization's is its name, which can be any word.
type Key struct{ collection, id string }

// Parent is the object that holds another. Seeing it shows that the token has not lost its access.
type Parent = Key

// InAccount is the parent of organizations.
func InAccount() Parent { return Parent{"account", "details"} }

// InOrganization is the parent of workspaces, projects, agent pools and variable sets.
func InOrganization(name string) Parent { return Parent{"organizations", name} }

// InWorkspace is the parent of what belongs to a workspace.
func InWorkspace(id string) Parent { return Parent{"workspaces", id} }

// InAgentPool is the parent of agent tokens.
func InAgentPool(id string) Parent { return Parent{"agent-pools", id} }

// InVariableSet is the parent of a set's variables and attachments.
func InVariableSet(id string) Parent { return Parent{"varsets", id} }

// ConfirmGone interprets the outcome of a request for an object. A 404 becomes a *GoneError
// only if the token can still see parent, or parent is itself gone. Anything else is passed on.
func (c *Client) ConfirmGone(ctx context.Context, err error, object Key, parent Parent) error {
	if !errors.Is(err, ErrNotFound) {
		return err
	}
	if unseenID, known := c.gone.lookUp(object); known {
		return &GoneError{object.id, unseenID}
	}
	unseenID, doubt := c.vouchFor(ctx, object.id, parent)
	if doubt != nil {
		return fmt.Errorf("%w.\n\nIt is not taken as deleted, because %s. Give the token its access back; "+
			"or, if the object really is deleted, forget it with `terraform state rm`", err, doubt.Error())
	}
	c.gone.add(object, unseenID)
	return &GoneError{object.id, unseenID}
}

// confirmDelete records the outcome of a delete, and counts an object that was already gone as success.
// A delete that is not permitted answers 404 too, so readOrGone, which ends in ConfirmGone, decides.
func (c *Client) confirmDelete(err error, object Key, readOrGone func() error) error {
	if errors.Is(err, ErrNotFound) || IsUncertain(err) {
		switch after := readOrGone(); {
		case IsGone(after) && IsUncertain(err):
			err = nil // Only its reply was lost.
		case IsGone(after):
			return nil
		case errors.Is(after, ErrNotFound):
			return after
		}
	}
	if err == nil {
		c.gone.add(object, "")
	}
	return err
}

// errorOf keeps only the error of a finder's result.
func errorOf[T any](_ T, err error) error { return err }

// explainMissingList keeps a 404 for a list from passing for a deletion while its parent is there.
func (c *Client) explainMissingList(ctx context.Context, err error, parent Parent, plural string) error {
	if !errors.Is(err, ErrNotFound) || c.gone.has(parent) {
		return err
	}
	if _, parentErr := getObject[struct{}](ctx, c, route(parent.collection, parent.id), nil); parentErr != nil {
		return parentErr
	}
	return fmt.Errorf("%s.\n\nIt is not taken as deleted, because the token can see %s but may not list its %s",
		err.Error(), parent.id, plural)
}

// vouchFor returns why a 404 for id beneath parent cannot be trusted, or else the GoneError's UnseenID.
func (c *Client) vouchFor(ctx context.Context, id string, parent Parent) (unseenID string, _ error) {
	if c.hasRunToken() {
		return "", errors.New("a run's own token sees too little to tell")
	}
	if unseenID, known := c.gone.lookUp(parent); known {
		return unseenID, nil
	}
	if parent.id != "" {
		_, err := readOnce(ctx, c, "visible "+route(parent.collection, parent.id), func() (bool, error) {
			_, err := getObject[struct{}](ctx, c, route(parent.collection, parent.id), nil)
			return true, err
		})
		isOrganization := parent.collection == "organizations"
		switch {
		case err == nil && (isOrganization || parent == InAccount()):
			return id, nil
		case err == nil:
			return "", nil
		case !errors.Is(err, ErrNotFound):
			return "", fmt.Errorf("checking %s failed: %w", parent.id, err)
		case parent == InAccount():
			return "", errors.New("the token cannot see its own account either")
		case isOrganization && c.awaitAbsence(ctx, absenceOf(parent.id)):
			return parent.id, nil
		case isOrganization:
			return "", fmt.Errorf("the token cannot see the organization %q either", parent.id)
		}
	}
	if c.config.Organization == "" {
		if c.awaitAbsence(ctx, someOrganizationIsAbsent) {
			return cmp.Or(parent.id, id), nil
		}
		return "", errors.New("the token cannot see its parent either, and the provider has no organization against which to check the token")
	}
	return c.vouchFor(ctx, cmp.Or(parent.id, id), InOrganization(c.config.Organization))
}
