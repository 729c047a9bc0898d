package api

import (
	"context"
	"errors"
	"iter"
)

// collection describes the objects of one type under one parent. From that it lists, refreshes and
// deletes them, with shared reads, and tells a deleted object from a hidden one.
//
// Build one in a function, not in a namespace's method. The compiler generates the code of each collection
// that a method's signature names again in every package that imports this one, at seconds apiece.
type collection[T any] struct {
	client *Client
	// kind is the API's name for the type, and plural what a person calls its objects.
	kind, plural string
	// parent has a blank ID where that is not known yet, as in an import.
	parent Parent

	get  func(ctx context.Context, id string) (T, error)
	page pageReader[T]
	idOf func(T) string
	// remove is go-tfe's call.
	remove func(ctx context.Context, id string) error

	// needsOwnPermission is for objects that a token may be denied although it sees their parent.
	// A 404 then counts as a deletion only if the token may list them.
	needsOwnPermission bool
}

func (col collection[T]) list(ctx context.Context) iter.Seq2[T, error] { return col.page.all(ctx) }

func (col collection[T]) matching(ctx context.Context, matches func(T) bool) ([]T, error) {
	return Collect(where(col.list(ctx), matches))
}

// refresh serves an object from its parent's list where that is cheaper than reading it. The error
// is a *GoneError if the object is deleted.
func (col collection[T]) refresh(ctx context.Context, id string) (T, error) {
	if col.client.config.BulkRefresh && col.parent.id != "" {
		if item, ok := col.fromSharedList(ctx, id); ok {
			return item, nil
		}
	}
	return col.getOrGone(ctx, id)
}

func (col collection[T]) getOrGone(ctx context.Context, id string) (T, error) {
	c := col.client
	item, err := col.get(ctx, id)
	if errors.Is(err, ErrNotFound) && col.needsOwnPermission && col.parent.id != "" && !c.gone.has(col.parent) {
		_, listErr := readOnce(ctx, c, "may list "+col.key(), func() (bool, error) {
			_, _, err := col.page(ctx, 1)
			return true, err
		})
		if listErr != nil {
			err = c.explainMissingList(ctx, listErr, col.parent, col.plural)
		}
	}
	return item, c.ConfirmGone(ctx, err, Key{col.kind, id}, col.parent)
}

// delete counts an object that was already gone as success.
func (col collection[T]) delete(ctx context.Context, id string) error {
	return col.client.confirmDelete(cause(col.remove(ctx, id)), Key{col.kind, id}, func() error { return errorOf(col.getOrGone(ctx, id)) })
}

func (col collection[T]) key() string { return col.plural + " of " + col.parent.id }

// sharedList is how far the list of one parent has been read.
type sharedList[T any] struct {
	items    map[string]T
	nextPage int
	// misses counts the objects that had to be read singly.
	misses int
}

func lockSharedList[T any](ctx context.Context, c *Client, key string) (_ *sharedList[T], unlock func(), _ error) {
	list, err := readOnce(ctx, c, "list of "+key, func() (*sharedList[T], error) {
		return &sharedList[T]{items: map[string]T{}, nextPage: 1}, nil
	})
	if err == nil {
		unlock, err = c.locks.lock(ctx, key)
	}
	return list, unlock, err
}

// readNextPage gives the list up if it fails.
func (list *sharedList[T]) readNextPage(ctx context.Context, page pageReader[T], idOf func(T) string) error {
	items, next, err := page(ctx, list.nextPage)
	if err != nil || next <= list.nextPage {
		next = 0
	}
	list.nextPage = next
	for _, listed := range items {
		list.items[idOf(listed)] = listed
	}
	return err
}

// fromSharedList reads the first page at once, and one more for each miss. So one object on the
// tenth page costs two requests and not ten, while a thousand objects cost about twenty.
func (col collection[T]) fromSharedList(ctx context.Context, id string) (item T, ok bool) {
	list, unlock, err := lockSharedList[T](ctx, col.client, col.key())
	if err != nil {
		return item, false
	}
	defer unlock()

	if item, ok = list.items[id]; !ok && list.nextPage != 0 && list.misses >= list.nextPage-1 {
		_ = list.readNextPage(ctx, col.page, col.idOf) // The single read that follows reports any real fault.
		item, ok = list.items[id]
	}
	if !ok {
		list.misses++
	}
	return item, ok
}
