package ledger

import (
	"context"
	"slices"
)

// Survivors returns those of the objects that the plan does not delete, after a moment's wait for the
// resources that the CLI has yet to reach. It knows only the types that enter their deletions here.
func (l *Ledger) Survivors(ctx context.Context, ids ...string) (left []string) {
	l.awaitInPlan(ctx, func() bool {
		left = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return len(l.serialsOf(id)) > 0 && l.reasons[id] == "" })
		return len(left) == 0
	})
	return left
}
