package api

import (
	"context"
	"sync"
	"sync/atomic"
)

// otherEnd lists objects that join their parent to something else from that side: triggers from their source, say.
type otherEnd[T any] struct {
	// id is blank where that end is not known yet, as in an import.
	id   string
	page pageReader[T]
}

// otherEndUse is how the other ends of one type have been used.
type otherEndUse struct {
	// missedParents holds the IDs of the parents that have had their one try.
	missedParents  sync.Map
	worked, failed atomic.Bool
}

// refreshFromEitherEnd is refresh for an object that two lists hold. Nothing tells which is cheaper, so each parent may read
// one page of another end before its own list. Sixty workspaces that share a source so take one request, and one
// workspace with twenty sources takes two.
func (col collection[T]) refreshFromEitherEnd(ctx context.Context, id string, end otherEnd[T]) (T, error) {
	if col.client.config.BulkRefresh && col.parent.id != "" && end.id != "" {
		if item, ok := col.fromOtherEnd(WithoutRetry(ctx), id, end); ok {
			return item, nil
		}
	}
	return col.refresh(ctx, id)
}

func (col collection[T]) fromOtherEnd(ctx context.Context, id string, end otherEnd[T]) (item T, ok bool) {
	use, err := readOnce(ctx, col.client, "other ends of "+col.kind, func() (*otherEndUse, error) { return &otherEndUse{}, nil })
	if err != nil {
		return item, false
	}
	list, unlock, err := lockSharedList[T](ctx, col.client, col.plural+" from "+end.id)
	if err != nil {
		return item, false
	}
	defer unlock()

	if item, ok = list.items[id]; ok {
		return item, true
	}
	_, hadItsTry := use.missedParents.LoadOrStore(col.parent.id, true)
	// A server or a token that has only ever refused such a list is not asked for the next.
	if hadItsTry || list.nextPage == 0 || use.failed.Load() && !use.worked.Load() {
		return item, false
	}
	if list.readNextPage(ctx, end.page, col.idOf) == nil {
		use.worked.Store(true)
	} else {
		use.failed.Store(true)
	}
	item, ok = list.items[id]
	return item, ok
}
