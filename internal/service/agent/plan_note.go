package agent

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// planNote carries the tokens that a plan warned of to the apply that creates an
// hcptf_agent_tokens_exclusive. The protocol has no way to: the apply plans afresh, without sight
// of the first plan, and fails if a planned value differs.
//
// The first plan writes the note and later ones leave it as it is, since any of them may be the
// one that is applied. A note that is missing or damaged only means that nothing is revoked yet.
type planNote struct {
	// operation tells the plan that is part of an apply from those before it.
	operation *api.Client
	poolID    string
}

// ownNotes holds the notes that were written by the operation under way.
var ownNotes sync.Map

const notePrefix = "hcptf-tokens-of-"

func notesDir() string { return cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform") }

func (n planNote) file() string { return filepath.Join(notesDir(), notePrefix+filepath.Base(n.poolID)) }

func (n planNote) read() (tokenIDs []string) {
	content, err := os.ReadFile(n.file())
	if err != nil || json.Unmarshal(content, &tokenIDs) != nil {
		return nil
	}
	return tokenIDs
}

// keep writes the note unless there is one, and returns the tokens that it then holds.
func (n planNote) keep(tokenIDs []string) []string {
	_ = os.MkdirAll(notesDir(), 0o755) // Any failure here shows as a note without tokens.
	if file, err := os.OpenFile(n.file(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644); err == nil {
		ownNotes.Store(n, true)
		_ = json.NewEncoder(file).Encode(tokenIDs)
		_ = file.Close()
	}
	return n.read()
}

// fromEarlierPlan returns the note's tokens, unless this operation wrote it and so nobody has seen them.
func (n planNote) fromEarlierPlan() []string {
	if _, own := ownNotes.Load(n); own {
		return nil
	}
	return n.read()
}

// take removes the note, and returns the tokens that a plan before this apply warned of.
func (n planNote) take() []string {
	defer os.Remove(n.file())
	return n.fromEarlierPlan()
}

// earlierNotes returns the tokens that plans before this operation warned of, by pool ID.
func earlierNotes(operation *api.Client) map[string][]string {
	notes := map[string][]string{}
	entries, _ := os.ReadDir(notesDir()) // Without the directory there are none.
	for _, entry := range entries {
		if poolID, ok := strings.CutPrefix(entry.Name(), notePrefix); ok {
			notes[poolID] = planNote{operation, poolID}.fromEarlierPlan()
		}
	}
	return notes
}
