package api

import (
	"context"
	"sync"
	"time"
)

// snapshot holds what this process has read, for resources that refresh from the same replies.
// Any write empties it, and so does age: an apply is never served what a plan read.
type snapshot struct {
	mu      sync.Mutex
	writes  int64
	takenAt time.Time
	entries *sync.Map
}

// currentSnapshot returns the entries that are still good. A reader keeps the map that it began
// with, so whatever it fetched while a write was under way is stored where nobody looks any more.
func (c *Client) currentSnapshot() *sync.Map {
	s := &c.snapshot
	s.mu.Lock()
	defer s.mu.Unlock()
	if writes := c.writes.Load(); s.entries == nil || writes != s.writes || time.Since(s.takenAt) > c.config.Timing.Snapshot {
		s.entries, s.writes, s.takenAt = &sync.Map{}, writes, time.Now()
	}
	return s.entries
}

// readOnce fetches once for all who ask for key, until the snapshot is emptied. Errors are
// not kept. Callers share the value and must not change it.
func readOnce[T any](ctx context.Context, c *Client, key string, fetch func() (T, error)) (T, error) {
	unlock, err := c.locks.lock(ctx, "remember "+key)
	if err != nil {
		var none T
		return none, err
	}
	defer unlock()

	entries := c.currentSnapshot()
	if stored, ok := entries.Load(key); ok {
		if value, ok := stored.(T); ok {
			return value, nil
		}
	}
	value, err := fetch()
	if err == nil {
		entries.Store(key, value)
	}
	return value, err
}

// readOnceIfBulk is readOnce when bulk refresh is on, and a plain fetch when it is off.
func readOnceIfBulk[T any](ctx context.Context, c *Client, key string, fetch func() (T, error)) (T, error) {
	if !c.config.BulkRefresh {
		return fetch()
	}
	return readOnce(ctx, c, key, fetch)
}
