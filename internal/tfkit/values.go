package tfkit

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// FullyKnown reports whether the values, and every element within them, are known.
func FullyKnown(values ...attr.Value) bool {
	for _, value := range values {
		raw, err := value.ToTerraformValue(context.Background())
		if err != nil || !raw.IsFullyKnown() {
			return false
		}
	}
	return true
}

// IsSet reports whether a value is known and not null.
func IsSet(value attr.Value) bool { return !value.IsNull() && !value.IsUnknown() }

// NullIfBlank maps what the server leaves blank to null.
func NullIfBlank(text string) types.String {
	if text == "" {
		return types.StringNull()
	}
	return types.StringValue(text)
}

// KeepBlank is NullIfBlank for an argument: a prior "" stays "".
func KeepBlank(prior types.String, text string) types.String {
	if text == "" && prior.Equal(types.StringValue("")) {
		return prior
	}
	return NullIfBlank(text)
}

// SameName keeps the prior spelling of a name whose letter case does not matter, and the prior
// value if the server gave none.
func SameName(prior types.String, name string) types.String {
	if IsSet(prior) && (name == "" || strings.EqualFold(prior.ValueString(), name)) {
		return prior
	}
	return NullIfBlank(name)
}

func stringValues(texts []string) []attr.Value {
	values := make([]attr.Value, len(texts))
	for i, text := range texts {
		values[i] = types.StringValue(text)
	}
	return values
}

// StringList is never null.
func StringList(texts []string) types.List {
	return types.ListValueMust(types.StringType, stringValues(texts))
}

// StringSet is never null. It drops duplicates, which a set may not hold.
func StringSet(texts []string) types.Set {
	return types.SetValueMust(types.StringType, stringValues(slices.Compact(slices.Sorted(slices.Values(texts)))))
}

// StringMap is never null.
func StringMap(texts map[string]string) types.Map {
	values := make(map[string]attr.Value, len(texts))
	for key, text := range texts {
		values[key] = types.StringValue(text)
	}
	return types.MapValueMust(types.StringType, values)
}

// Collection is a list or a set.
type Collection interface {
	attr.Value
	Elements() []attr.Value
}

// Strings returns the known elements of a list or set of strings. The result is never nil.
func Strings(collection Collection) []string {
	texts := []string{}
	for _, element := range collection.Elements() {
		if text, ok := element.(types.String); ok && IsSet(text) {
			texts = append(texts, text.ValueString())
		}
	}
	return texts
}

// StringsByKey returns the known elements of a map of strings. The result is never nil.
func StringsByKey(collection types.Map) map[string]string {
	texts := map[string]string{}
	for key, element := range collection.Elements() {
		if text, ok := element.(types.String); ok && IsSet(text) {
			texts[key] = text.ValueString()
		}
	}
	return texts
}

// The Changed functions give what a write must send: nil unless the planned value differs from
// the prior one. An unknown planned value is one that the server chooses. For a create, the
// prior value is null.

// ChangedString takes null and "" for the same, and sends "" to clear.
func ChangedString(planned, prior types.String) *string {
	if planned.IsUnknown() || planned.ValueString() == prior.ValueString() {
		return nil
	}
	return new(planned.ValueString())
}

// ChangedBool never sends null.
func ChangedBool(planned, prior types.Bool) *bool {
	if !IsSet(planned) || planned.Equal(prior) {
		return nil
	}
	return planned.ValueBoolPointer()
}

// ChangedStrings takes null and empty for the same, and sends an empty slice to clear.
func ChangedStrings(planned, prior Collection) []string {
	if planned.IsUnknown() || len(planned.Elements())+len(prior.Elements()) == 0 || planned.Equal(prior) {
		return nil
	}
	return Strings(planned)
}

// IsEmpty reports whether a change, built from the Changed functions, would send nothing.
func IsEmpty[Change any](change Change) bool { return reflect.ValueOf(change).IsZero() }
