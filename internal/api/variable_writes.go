package api

import (
	"slices"
	"strings"
)

// noteWrite remembers the variable or the variable set that a write to path changes.
func (ns Variables) noteWrite(path string) {
	segments := strings.Split(path, "/")
	if segments[len(segments)-1] == "vars" {
		return // A new variable leaves the rest of its set alone, and CreatedHere knows it.
	}
	for _, segment := range slices.Backward(segments) {
		if strings.HasPrefix(segment, "var-") || strings.HasPrefix(segment, "varset-") {
			ns.client.writtenVariables.Store(segment, true)
			return
		}
	}
}

// WrittenHere reports whether this process made, changed or deleted the variable or variable set,
// or changed what the set applies to.
func (ns Variables) WrittenHere(id string) bool {
	_, written := ns.client.writtenVariables.Load(id)
	return written || ns.client.CreatedHere(id)
}
