// Package ledger holds what the resources of one operation need to know of each other.
//
// Terraform orders nothing between two addresses, and tells a provider of one address at a time.
// So when a label or a key changes, one object is deleted and created in either order. Both calls
// reach the same process, in the plan and again in the apply, and they meet here.
package ledger

import (
	"context"
	"sync"
	"time"
)

// Ledger serves one plan or one apply. It is safe for concurrent use.
type Ledger struct {
	options Options

	mu sync.Mutex
	// calls counts the provider's calls that are under way and not waiting here.
	calls      int
	lastActive time.Time
	// planDeadline ends all waiting in a plan. It is set by the first wait.
	planDeadline time.Time

	facts map[string][]string
	plan
	apply
}

// Options says how long a Ledger waits, and where it keeps its notes.
type Options struct {
	// Quiet is how long the provider must be idle before no further call is expected.
	Quiet time.Duration
	// PlanPatience bounds all the waiting of a plan, and ApplyPatience each wait of an apply.
	PlanPatience, ApplyPatience time.Duration
	// Dir is the CLI's data directory.
	Dir string
}

// Object names one object in both of the ways that resources know it.
type Object struct {
	// Kind keeps the names of different types apart.
	Kind string
	// Name is the natural key, by which a create knows the object. It is blank while unknown.
	Name string
	// ID is how state knows the object. It is blank for a create.
	ID string
	// ParentID, if set, lets the object move with its parent to a create whose Name is unknown.
	ParentID string
}

func (o Object) key() string { return o.Kind + "\x00" + o.Name }

// New returns an empty ledger.
func New(options Options) *Ledger {
	return &Ledger{options: options, lastActive: time.Now(), facts: map[string][]string{}, plan: newPlan(), apply: newApply()}
}

type callKey struct{}

// Call counts a call of the provider as under way until done is called.
func (l *Ledger) Call(ctx context.Context) (_ context.Context, done func()) {
	l.count(1)
	return context.WithValue(ctx, callKey{}, true), func() { l.count(-1) }
}

func (l *Ledger) count(change int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.calls += change
	l.lastActive = time.Now()
}

const checksPerQuiet = 20

// await reports whether condition, which is called with the lock held, came true before the
// provider fell quiet or the deadline passed.
func (l *Ledger) await(ctx context.Context, deadline time.Time, condition func() bool) bool {
	check := func() (met, hopeless bool) {
		l.mu.Lock()
		defer l.mu.Unlock()
		return condition(), l.calls == 0 && time.Since(l.lastActive) >= l.options.Quiet || time.Now().After(deadline)
	}
	if ctx.Value(callKey{}) != nil {
		l.count(-1)
		defer l.count(1)
	}
	for {
		if met, hopeless := check(); met || hopeless {
			return met
		}
		select {
		case <-ctx.Done():
			return false
		case <-time.After(l.options.Quiet / checksPerQuiet):
		}
	}
}

// awaitInPlan is await for a plan. A waiting call takes one of the CLI's few workers, so all the
// waits of a plan share one deadline.
func (l *Ledger) awaitInPlan(ctx context.Context, condition func() bool) bool {
	l.mu.Lock()
	met := condition()
	if !met && l.planDeadline.IsZero() {
		l.planDeadline = time.Now().Add(l.options.PlanPatience)
	}
	deadline := l.planDeadline
	l.mu.Unlock()
	return met || l.await(ctx, deadline, condition)
}
