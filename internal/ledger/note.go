package ledger

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// note carries a deletion and its pairing from the plan to the apply, through the CLI's data directory. The
// protocol lets a plan tell only a deletion, and only before it answers. Without the note, the
// two addresses still meet through the ticket or during the apply; see the guide to renaming.
type note struct {
	Reason  Reason   `json:"reason,omitempty"`
	Serials []string `json:"serials,omitempty"`
	Renamed bool     `json:"renamed,omitempty"`
	// MayBeReplaced means that the plan saw the object in use at its address, under a key that changes.
	MayBeReplaced bool `json:"may_be_replaced,omitempty"`
}

// noteLifetime keeps the note of a plan that was never applied from counting for ever.
const noteLifetime = 24 * time.Hour

func (l *Ledger) noteFile(id string) string {
	return filepath.Join(l.options.Dir, fmt.Sprintf("hcptf-move-%.12x", sha256.Sum256([]byte(id))))
}

// writeNote ignores failures, which only leave the apply without the note.
func (l *Ledger) writeNote(id string, n note) {
	content, _ := json.Marshal(n)
	_ = os.MkdirAll(l.options.Dir, 0o755)
	_ = os.WriteFile(l.noteFile(id), content, 0o644)
}

// takeNote moves the object's note, if it has one, from the disk into memory.
func (l *Ledger) takeNote(id string) note {
	n, taken := l.notes[id]
	if taken {
		return n
	}
	file := l.noteFile(id)
	if info, err := os.Stat(file); err == nil {
		if content, err := os.ReadFile(file); err == nil && time.Since(info.ModTime()) < noteLifetime {
			_ = json.Unmarshal(content, &n) // A damaged note counts as none.
		}
		l.dropNote(id)
	}
	l.notes[id] = n
	return n
}

func (l *Ledger) dropNote(id string) { _ = os.Remove(l.noteFile(id)) }
