package api

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

const createAttempts = 4

// ExistsError reports that a create clashed with an object that was there before.
type ExistsError struct{ ID string }

func (e *ExistsError) Error() string { return "it already exists as " + e.ID }

// ExistingID names the object that is in the way.
func (e *ExistsError) ExistingID() string { return e.ID }

// creation describes a create that must take effect once, even when its reply is lost.
type creation[T any] struct {
	// key serialises the creates of this process that could be taken for each other.
	key    string
	create func(context.Context) (T, error)
	// find returns the objects that look like the one being made, such as those of its name.
	find     func(context.Context) ([]T, error)
	identify func(T) (id string, createdAt time.Time)

	// lookFirst spends a request to learn what was there before. Without it, age tells.
	lookFirst bool
	// allowsDuplicates allows a look-alike that was there before; otherwise that is an *ExistsError.
	allowsDuplicates bool
	// parentID vouches for an object of unknown age when this process made the parent.
	parentID string
	// discard, if set, removes what a lost reply made, and another is created in its place.
	discard func(context.Context, T) error
}

// createOnce never repeats a create blindly: after any doubt it looks at what the server has.
func createOnce[T any](ctx context.Context, c *Client, spec creation[T]) (T, error) {
	var none T
	unlock, err := c.locks.lock(ctx, "create "+spec.key)
	if err != nil {
		return none, err
	}
	defer unlock()
	conn, err := c.connect(ctx)
	if err != nil {
		return none, err
	}
	isOurs, err := spec.ownership(ctx, c, &conn.sender.clock)
	if err != nil {
		return none, err
	}

	graceful, cancel := c.WithGrace(ctx)
	defer cancel()
	inDoubt := false
	for attempt := 0; ctx.Err() == nil; attempt++ {
		made, err := spec.create(graceful)
		if id := spec.idOf(made, err); id != "" {
			c.noteCreated(id)
			return made, nil
		} else if err == nil {
			err = &Error{Kind: ErrMalformed, Reason: "the reply holds no ID"}
		}
		// Doubt lasts: an earlier attempt may land late and make this one a duplicate.
		inDoubt = inDoubt || IsUncertain(err)
		if !inDoubt && !errors.Is(err, ErrInvalid) && !errors.Is(err, ErrConflict) {
			return none, err
		}

		found, findErr := spec.find(graceful)
		if findErr != nil && inDoubt {
			return none, fmt.Errorf("%w. The object may have been created, but looking for it failed too: %s", err, findErr.Error())
		}
		ours := slices.IndexFunc(found, isOurs)
		switch {
		case inDoubt && ours >= 0 && spec.discard == nil:
			c.noteCreated(spec.idOf(found[ours], nil))
			return found[ours], nil
		case inDoubt && ours >= 0:
			if discardErr := spec.discard(graceful, found[ours]); discardErr != nil {
				return none, fmt.Errorf("%w. That left %s behind; remove it by hand, because removing it failed too: %s",
					err, spec.idOf(found[ours], nil), discardErr.Error())
			}
		case len(found) > 0 && !spec.allowsDuplicates:
			return none, &ExistsError{spec.idOf(found[0], nil)}
		}
		if !IsUncertain(err) || attempt+1 == createAttempts {
			return none, err
		}
		_ = Sleep(ctx, c.config.Timing.backoff(attempt)) // The loop's condition reports an interrupt.
	}
	return none, ctx.Err()
}

func (spec creation[T]) idOf(item T, err error) string {
	if err != nil {
		return ""
	}
	id, _ := spec.identify(item)
	return id
}

// ownership returns the test for whether an object was made by the create that is about to start.
func (spec creation[T]) ownership(ctx context.Context, c *Client, clock *serverClock) (func(T) bool, error) {
	before := map[string]bool{}
	if spec.lookFirst {
		found, err := spec.find(ctx)
		if err != nil {
			return nil, err
		}
		if len(found) > 0 && !spec.allowsDuplicates {
			return nil, &ExistsError{spec.idOf(found[0], nil)}
		}
		for _, item := range found {
			before[spec.idOf(item, nil)] = true
		}
	}
	started := time.Now()
	return func(item T) bool {
		id, createdAt := spec.identify(item)
		if c.CreatedHere(id) || before[id] {
			return false
		}
		if createdAt.IsZero() {
			return spec.lookFirst || c.CreatedHere(spec.parentID)
		}
		return spec.lookFirst || clock.notBefore(createdAt, started)
	}, nil
}

// asList adapts a finder of one object to creation.find.
func asList[T any](item T, err error) ([]T, error) {
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return []T{item}, nil
}

// CreatedHere reports whether this process made the object.
func (c *Client) CreatedHere(id string) bool {
	_, ok := c.created.Load(id)
	return ok
}

func (c *Client) noteCreated(id string) {
	c.created.Store(id, true)
	c.gone.forget(id)
}
