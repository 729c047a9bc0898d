package tfkit

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// ServerOrderAttribute is the server_order argument of a data source that sorts its lists.
func ServerOrderAttribute() schema.BoolAttribute {
	return schema.BoolAttribute{
		Optional: true,
		MarkdownDescription: "List in the server's order, as `hashicorp/tfe` does, in place of sorting. " +
			"The API does not promise any order. Defaults to `false`.",
	}
}

// KeepServerOrder is the changed default of a data source that has server_order.
var KeepServerOrder = Default{Argument: "server_order", Value: "true"}

// Ordered sorts items by key, unless serverOrder is true. It keeps the first item of each key,
// since pages shift while they are read and may repeat one.
func Ordered[T any](items []T, serverOrder types.Bool, keyOf func(T) string) []T {
	seen, ordered := map[string]bool{}, []T{}
	for _, item := range items {
		if key := keyOf(item); !seen[key] {
			seen[key], ordered = true, append(ordered, item)
		}
	}
	if !serverOrder.ValueBool() {
		slices.SortFunc(ordered, func(a, b T) int { return strings.Compare(keyOf(a), keyOf(b)) })
	}
	return ordered
}
