package api

import (
	"slices"
	"strings"
)

// noteVariableWrite remembers the variable or the variable set that a write to path changes.
func (c *Client) noteVariableWrite(path string) {
	segments := strings.Split(path, "/")
	if segments[len(segments)-1] == "vars" {
		return // A new variable leaves the rest of its set alone, and CreatedHere knows it.
	}
	for _, segment := range slices.Backward(segments) {
		if strings.HasPrefix(segment, "var-") || strings.HasPrefix(segment, "varset-") {
			c.writtenVariables.Store(segment, true)
			return
		}
	}
}

// WroteVariable reports whether this process made, changed or deleted the variable or variable set,
// or changed what the set applies to.
func (c *Client) WroteVariable(id string) bool {
	_, written := c.writtenVariables.Load(id)
	return written || c.CreatedHere(id)
}
