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

// remembered fetches once for all who ask for key, until the snapshot is emptied. Errors are
// not kept. Callers share the value and must not change it.
func remembered[T any](ctx context.Context, c *Client, key string, fetch func() (T, error)) (T, error) {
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

// shared is remembered when bulk refresh is on, and a plain fetch when it is off.
func shared[T any](ctx context.Context, c *Client, key string, fetch func() (T, error)) (T, error) {
	if !c.config.BulkRefresh {
		return fetch()
	}
	return remembered(ctx, c, key, fetch)
}

// sibling describes how to refresh an object that is listed under a parent.
type sibling[T any] struct {
	id     string
	parent Parent
	// kind tells apart the different lists of one parent.
	kind string
	// page fetches one page of the parent's list.
	page func(page int) (items []T, next int, err error)
	idOf func(T) string
	read func() (T, error)
}

// siblingList is how far the list of one parent has been read.
type siblingList[T any] struct {
	items    map[string]T
	nextPage int
	singles  int
}

// refreshSibling serves an object from its parent's list where that is cheaper than reading it.
// After the first page, each further one must be earned by a single read, so that this never
// costs much over twice the better way. An object that is not in the list is read by ID, and the
// error is a *GoneError if that proves it deleted.
func refreshSibling[T any](ctx context.Context, c *Client, s sibling[T]) (T, error) {
	if c.config.BulkRefresh && s.parent.id != "" {
		if item, ok := s.fromList(ctx, c); ok {
			return item, nil
		}
	}
	item, err := s.read()
	return item, c.ConfirmGone(ctx, err, s.id, s.parent)
}

func (s sibling[T]) fromList(ctx context.Context, c *Client) (item T, ok bool) {
	key := s.kind + " of " + s.parent.id
	list, err := remembered(ctx, c, key, func() (*siblingList[T], error) {
		return &siblingList[T]{items: map[string]T{}, nextPage: 1}, nil
	})
	if err != nil {
		return item, false
	}
	unlock, err := c.locks.lock(ctx, key)
	if err != nil {
		return item, false
	}
	defer unlock()

	if item, ok = list.items[s.id]; !ok && list.nextPage != 0 && list.singles >= list.nextPage-1 {
		items, next, err := s.page(list.nextPage)
		if err != nil || next <= list.nextPage {
			next = 0 // The single read that follows reports any real fault.
		}
		list.nextPage = next
		for _, listed := range items {
			list.items[s.idOf(listed)] = listed
		}
		item, ok = list.items[s.id]
	}
	if !ok {
		list.singles++
	}
	return item, ok
}
