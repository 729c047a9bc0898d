package ledger

import (
	"cmp"
	"context"
	"slices"
	"time"
)

type apply struct {
	// claimed and released hold the IDs that a create has made its own, and that a delete has left to one.
	claimed, released map[string]bool
	// created holds, by key, whether the last create of that name succeeded.
	created map[string]bool
	// deletes counts, by lock, the deletes that have ended.
	deletes map[string]int
	notes   map[string]note
}

func newApply() apply {
	return apply{
		claimed: map[string]bool{}, released: map[string]bool{}, created: map[string]bool{},
		deletes: map[string]int{}, notes: map[string]note{},
	}
}

// Claim enters a create that succeeded. No delete of this apply touches the object afterwards.
func (l *Ledger) Claim(object Object) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.claimed[object.ID], l.created[object.key()] = true, true
}

// Fail enters a create that did not succeed.
func (l *Ledger) Fail(object Object) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.created[object.key()] = false
}

// Standing is what the operation knows of an object that a create finds in its way.
type Standing int

// The standings.
const (
	// Foreign is an object of which this operation knows nothing.
	Foreign Standing = iota
	// Released is one that another address gives up in this apply.
	Released
	// Taken is one that another address has created or adopted in this apply.
	Taken
	// Renamed is one that another address keeps, under a new name.
	Renamed
)

// StandingOf says whether a create may take the object.
func (l *Ledger) StandingOf(id string) Standing {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch planned := l.takeNote(id); {
	case l.claimed[id]:
		return Taken
	case l.released[id] || planned.Reason == Claimed:
		return Released
	case planned.Renamed:
		return Renamed
	default:
		return Foreign
	}
}

// Verdict is what a delete is to do.
type Verdict int

// The verdicts.
const (
	// Proceed deletes the object.
	Proceed Verdict = iota
	// Yield leaves the object to another address, and forgets it.
	Yield
	// Stay keeps the object in state, because the address that was to take it has failed.
	Stay
	// Doubt forgets a deposed object, because nothing tells whether its successor is the same object.
	Doubt
)

// Judge decides a delete. The caller must keep creates of that name out until it is done.
func (l *Ledger) Judge(object Object, ticket Ticket) Verdict {
	l.mu.Lock()
	defer l.mu.Unlock()
	planned := l.takeNote(object.ID)
	// The CLI plans the deletion of a deposed object anew during the apply, and drops the first ticket.
	deposed := slices.Contains(l.serialsOf(object.ID), ticket.Serial)
	if deposed {
		l.dropNote(object.ID)
	}
	if deposed || slices.Contains(planned.Serials, ticket.Serial) {
		ticket.Reason = cmp.Or(planned.Reason, ticket.Reason)
	}
	succeeded, tried := l.created[object.key()]
	switch {
	case l.claimed[object.ID] || ticket.Reason == Held:
		return Yield
	case deposed && len(planned.Serials) == 0 && !planned.MayBeReplaced && ticket.Reason == "" && object.Name != "":
		return Doubt
	case ticket.Reason != Claimed || succeeded: // The create has an object of its own.
		return Proceed
	case tried:
		return Stay
	default:
		l.released[object.ID] = true
		return Yield
	}
}

// EndDelete wakes the creates that wait for a delete under that lock.
func (l *Ledger) EndDelete(lock string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.deletes[lock]++
}

// WatchDeletes returns a function that waits for a delete under that lock to end after this call.
// It gives up when the provider falls quiet, and reports whether there was one.
func (l *Ledger) WatchDeletes(lock string) func(context.Context) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := l.deletes[lock]
	return func(ctx context.Context) bool {
		return l.await(ctx, time.Now().Add(l.options.ApplyPatience), func() bool { return l.deletes[lock] > before })
	}
}
