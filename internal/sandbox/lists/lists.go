// Package lists has helpers for slices, none of which changes its argument.
package lists

import "slices"

// Map never returns nil, so that an empty result renders as [].
func Map[T, R any](items []T, convert func(T) R) []R {
	out := make([]R, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}

// Filter returns the items that keep accepts, in a new slice.
func Filter[T any](items []T, keep func(T) bool) []T {
	var out []T
	for _, item := range items {
		if keep(item) {
			out = append(out, item)
		}
	}
	return out
}

// First returns nil if no item matches.
func First[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}

// Without leaves its argument intact, so that a caller may be ranging over it.
func Without[T comparable](items []T, unwanted T) []T {
	if i := slices.Index(items, unwanted); i >= 0 {
		return slices.Concat(items[:i], items[i+1:])
	}
	return items
}

// Reversed returns a reversed copy.
func Reversed[T any](items []T) []T {
	reversed := slices.Clone(items)
	slices.Reverse(reversed)
	return reversed
}

// OrEmpty makes a nil slice render as [].
func OrEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
