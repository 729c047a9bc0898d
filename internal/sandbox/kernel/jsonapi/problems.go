package jsonapi

import "encoding/json"

// Problems are reported together, under the first one's status.
type Problems []*Problem

func (all Problems) Error() string { return all[0].Error() }

// Reply renders one error document.
func (all Problems) Reply() *Reply {
	var entries []json.RawMessage
	for _, p := range all {
		var single map[string][]json.RawMessage
		_ = json.Unmarshal(p.Reply().Body, &single)
		entries = append(entries, single["errors"]...)
	}
	return RawReply(all[0].Status, MediaType, Encode(map[string][]json.RawMessage{"errors": entries}))
}
