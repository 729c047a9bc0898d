package ledger

import (
	"context"
	"crypto/rand"
)

// Reason says why a planned deletion must leave its object alone. It is blank if nothing does.
type Reason string

// The reasons.
const (
	// Claimed means that another address is to create the object.
	Claimed Reason = "claimed"
	// Held means that another address has the object in state, and keeps it.
	Held Reason = "held"
)

// Ticket goes from the plan of a deletion to its apply, in private state.
type Ticket struct {
	Reason Reason `json:"reason,omitempty"`
	// Serial ties the deletion to a note, for a reason that the plan found only afterwards.
	Serial string `json:"serial"`
}

type deletion struct {
	Object
	Ticket
	// answered is true once the ticket has gone to the CLI.
	answered bool
}

type plan struct {
	// creates counts, by key, the planned creates that no deletion is paired with yet.
	creates map[string]int
	// reasons holds, by ID, why an object outlives its deletion.
	reasons map[string]Reason
	kept    map[string]bool
	// deletions lists each one under its key, its ID, its parent's ID and its kind with no name.
	deletions map[string][]*deletion
	// pairedLate holds the IDs whose deletions were answered too early to report their reason.
	pairedLate map[string]bool
	// renamed holds, by former key, the ID of an object that an update gives another name.
	renamed map[string]string
}

func newPlan() plan {
	return plan{
		creates: map[string]int{}, reasons: map[string]Reason{}, kept: map[string]bool{}, deletions: map[string][]*deletion{},
		pairedLate: map[string]bool{}, renamed: map[string]string{},
	}
}

// PlanDelete enters a deletion. It waits a moment for the other address, if there is one, to be planned.
func (l *Ledger) PlanDelete(ctx context.Context, object Object) Ticket {
	d := &deletion{Object: object, Ticket: Ticket{Serial: rand.Text()}}
	l.mu.Lock()
	watched := []string{d.key(), d.ID}
	if d.ParentID != "" {
		watched = append(watched, d.ParentID, Object{Kind: d.Kind}.key())
	}
	for _, name := range watched {
		l.deletions[name] = append(l.deletions[name], d)
	}
	l.takeNote(d.ID) // It is stale, unless this is the apply; see Judge.
	l.noteDeletions(d.ID)
	l.pair(d)
	l.mu.Unlock()

	l.awaitInPlan(ctx, func() bool { return d.Reason != "" })
	l.mu.Lock()
	defer l.mu.Unlock()
	d.answered = true
	return d.Ticket
}

// PlanCreate enters a create. It reports whether the create must tell of a move, because the
// deletion could not.
func (l *Ledger) PlanCreate(object Object) (mustTell bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.creates[object.key()]++
	l.noteRename(object.key())
	return l.pairAll(object.key())
}

// PlanKeep enters an object that stays in state. Its result is that of PlanCreate.
func (l *Ledger) PlanKeep(id string) (mustTell bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.kept[id] = true
	l.pairAll(id)
	return l.pairedLate[id]
}

// PlanNewKey enters an object whose key changes, or may. If create_before_destroy then deposes it, its successor is another object.
func (l *Ledger) PlanNewKey(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.serialsOf(id)) == 0 {
		l.writeNote(id, note{MayBeReplaced: true})
	}
}

// PlanRename enters an update that frees the object's name.
func (l *Ledger) PlanRename(former Object) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.renamed[former.key()] = former.ID
	l.noteRename(former.key())
}

func (l *Ledger) noteRename(key string) {
	if id := l.renamed[key]; id != "" && l.creates[key] > 0 {
		l.writeNote(id, note{Renamed: true, MayBeReplaced: true})
	}
}

func (l *Ledger) pairAll(watched string) (late bool) {
	for _, d := range l.deletions[watched] {
		late = l.pair(d) || late
	}
	return late
}

// pair gives a deletion its reason, if it has none and there is one by now. It reports whether
// that came too late for the ticket.
func (l *Ledger) pair(d *deletion) (late bool) {
	switch {
	case d.Reason != "":
		return false
	case l.kept[d.ID]:
		d.Reason = Held
	case l.reasons[d.ID] != "":
		d.Reason = l.reasons[d.ID]
	case d.Name != "" && l.creates[d.key()] > 0:
		// Where names need not be unique, one create stands in for one object.
		l.creates[d.key()]--
		d.Reason = Claimed
	case l.reasons[d.ParentID] == Claimed && l.creates[Object{Kind: d.Kind}.key()] > 0:
		d.Reason = Claimed
	default:
		return false
	}
	l.reasons[d.ID] = d.Reason
	l.pairedLate[d.ID] = l.pairedLate[d.ID] || d.answered
	l.noteDeletions(d.ID)
	return l.pairAll(d.ID) || d.answered
}

func (l *Ledger) noteDeletions(id string) {
	l.writeNote(id, note{Reason: l.reasons[id], Serials: l.serialsOf(id)})
}

func (l *Ledger) serialsOf(id string) (serials []string) {
	for _, d := range l.deletions[id] {
		if d.ID == id {
			serials = append(serials, d.Serial)
		}
	}
	return serials
}
