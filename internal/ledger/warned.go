package ledger

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
)

// Warned carries the members that a plan warned of removing to the apply that takes over their list.
// The protocol has no way to: the apply plans afresh, without sight of the first plan, and fails if a planned value differs.
//
// The first plan writes the note and later ones leave it as it is, since any of them may be the
// one that is applied. A note that is missing or damaged only means that nothing is removed yet.
type Warned struct {
	ledger *Ledger
	file   string
}

func warnedPrefix(kind string) string { return "hcptf-" + kind + "-of-" }

// Warned returns the note about one owner's list of a kind, such as "tokens".
func (l *Ledger) Warned(kind, ownerID string) Warned {
	return Warned{l, filepath.Join(l.options.Dir, warnedPrefix(kind)+filepath.Base(ownerID))}
}

// Dir is where the note is kept.
func (w Warned) Dir() string { return w.ledger.options.Dir }

func (w Warned) read() (members []string) {
	content, err := os.ReadFile(w.file)
	if err != nil || json.Unmarshal(content, &members) != nil {
		return nil
	}
	return members
}

func (w Warned) writtenHere() string { return "the writing of " + w.file }

// Keep writes the note unless there is one, and returns the members that it then holds.
func (w Warned) Keep(members []string) []string {
	_ = os.MkdirAll(w.Dir(), 0o755) // Any failure here shows as a note without members.
	if file, err := os.OpenFile(w.file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644); err == nil {
		w.ledger.Announce(w.writtenHere())
		_ = json.NewEncoder(file).Encode(members)
		_ = file.Close()
	}
	return w.read()
}

// fromEarlierPlan returns the note's members, unless this operation wrote it and so nobody has seen them.
func (w Warned) fromEarlierPlan() []string {
	if w.ledger.Announced(w.writtenHere()) {
		return nil
	}
	return w.read()
}

// Take removes the note, and returns the members that a plan before this apply warned of.
func (w Warned) Take() []string {
	defer os.Remove(w.file)
	return w.fromEarlierPlan()
}

// WarnedEarlier returns the members that plans before this operation warned of, by their owner's ID.
func (l *Ledger) WarnedEarlier(kind string) map[string][]string {
	notes := map[string][]string{}
	entries, _ := os.ReadDir(l.options.Dir) // Without the directory there are none.
	for _, entry := range entries {
		if ownerID, ok := strings.CutPrefix(entry.Name(), warnedPrefix(kind)); ok {
			notes[ownerID] = l.Warned(kind, ownerID).fromEarlierPlan()
		}
	}
	return notes
}
