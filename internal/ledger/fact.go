package ledger

import (
	"context"
	"slices"
)

// Announce makes a fact known to the other resources of the operation, with any details.
func (l *Ledger) Announce(fact string, details ...string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.facts[fact] = append(l.facts[fact], details...)
}

// Announced reports whether some resource has announced the fact.
func (l *Ledger) Announced(fact string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.knows(fact)
}

// Details returns all that was announced with the fact, oldest first.
func (l *Ledger) Details(fact string) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.facts[fact])
}

// AwaitFact is Announced, after a moment's wait for the resources that the CLI has yet to reach.
func (l *Ledger) AwaitFact(ctx context.Context, fact string) bool {
	return l.awaitInPlan(ctx, func() bool { return l.knows(fact) })
}

func (l *Ledger) knows(fact string) bool {
	_, known := l.facts[fact]
	return known
}

const applying = "an apply"

// BeginApplying notes that the CLI has finished planning.
func (l *Ledger) BeginApplying() { l.Announce(applying) }

// IsApplying reports whether some resource has begun to apply.
func (l *Ledger) IsApplying() bool { return l.Announced(applying) }
