package api

import (
	"context"
	"time"
)

// lookup is the outcome of one, and when it was under way.
type lookup[T any] struct {
	outcome      T
	succeeded    bool
	began, ended time.Time
}

// serves reports whether a caller who asked at that moment may have this outcome. Terraform puts a lookup off until the
// apply because something must happen first, perhaps in a run or in another provider, so there it must have begun later.
func (l lookup[T]) serves(asked time.Time, applying bool) bool {
	if applying {
		return l.began.After(asked)
	}
	return l.succeeded || l.ended.After(asked)
}

// LookUpOnce gives all who ask for key the outcome of one call of find, until the shared reads are dropped. Only
// whole outcomes are shared, so find may wait and poll. A failure goes to those who waited for it, and to nobody later.
func LookUpOnce[T any](ctx context.Context, c *Client, key string, find func() (outcome T, succeeded bool)) T {
	if !c.config.BulkRefresh {
		outcome, _ := find()
		return outcome
	}
	asked, key := time.Now(), "lookup "+key
	if unlock, err := c.locks.lock(ctx, key); err == nil { // Otherwise find reports that ctx has ended.
		defer unlock()
	}
	entries := c.currentSnapshot()
	stored, _ := entries.Load(key)
	if earlier, ok := stored.(lookup[T]); ok && earlier.serves(asked, c.ledger.IsApplying()) {
		return earlier.outcome
	}
	own := lookup[T]{began: time.Now()}
	own.outcome, own.succeeded = find()
	if own.ended = time.Now(); ctx.Err() == nil {
		entries.Store(key, own)
	}
	return own.outcome
}
