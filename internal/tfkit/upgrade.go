package tfkit

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// StateCompleter is a resource with a newer computed attribute that follows from older state.
type StateCompleter interface {
	// CompleteState adds the attributes that stored lacks.
	CompleteState(stored map[string]json.RawMessage)
}

// WithNewDefaults gives stored state the defaults of the attributes that were added since it was
// written. As nulls they would show as changes in the first plan after an upgrade. completer may be nil.
func WithNewDefaults(ctx context.Context, resource schema.Schema, completer StateCompleter, stored []byte) []byte {
	var attributes map[string]json.RawMessage
	if json.Unmarshal(stored, &attributes) != nil || attributes == nil {
		return stored
	}
	count := len(attributes)
	if completer != nil {
		completer.CompleteState(attributes)
	}
	for name, attribute := range resource.Attributes {
		if _, present := attributes[name]; present {
			continue
		}
		switch value, hasDefault := DefaultOf(ctx, attribute); {
		case !hasDefault:
		case value.Type().Is(tftypes.String):
			attributes[name], _ = json.Marshal(textOf(value)) // A string always encodes.
		case json.Valid([]byte(render(value))): // A switch, a number, or an empty collection.
			attributes[name] = json.RawMessage(render(value))
		}
	}
	if len(attributes) == count {
		return stored
	}
	completed, _ := json.Marshal(attributes) // Every part is valid JSON.
	return completed
}
