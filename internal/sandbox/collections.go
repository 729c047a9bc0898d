package sandbox

import (
	"crypto/rand"
	"slices"
	"strings"
)

const idAlphabet = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"

func randomText(length int) string {
	text := make([]byte, length)
	_, _ = rand.Read(text)
	for i, b := range text {
		text[i] = idAlphabet[int(b)%len(idAlphabet)]
	}
	return string(text)
}

func newID(prefix string) string { return prefix + "-" + randomText(16) }

// record is what every stored object has.
type record struct {
	id        string
	createdAt timestamp
}

func newRecord(prefix string) record { return record{newID(prefix), now()} }

func (r record) key() string { return r.id }

// idOf returns an empty ID for a missing object.
func idOf[T interface{ key() string }](object *T) string {
	if object == nil {
		return ""
	}
	return (*object).key()
}

// mapped never returns nil, so that an empty result renders as [].
func mapped[T, R any](items []T, convert func(T) R) []R {
	out := make([]R, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}

func filtered[T any](items []T, keep func(T) bool) []T {
	var out []T
	for _, item := range items {
		if keep(item) {
			out = append(out, item)
		}
	}
	return out
}

func first[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}

// without leaves its argument intact, so that a caller may be ranging over it.
func without[T comparable](items []T, unwanted T) []T {
	if i := slices.Index(items, unwanted); i >= 0 {
		return slices.Concat(items[:i], items[i+1:])
	}
	return items
}

func newestFirst[T any](items []T) []T {
	reversed := slices.Clone(items)
	slices.Reverse(reversed)
	return reversed
}

func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// matchesName applies the filters that lists of named objects share. An exact list wins over a search.
func (c *call) matchesName(name string) bool {
	if names := c.list("filter[names]"); len(names) > 0 {
		return slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(strings.TrimSpace(n), name) })
	}
	return containsFold(name, c.query.Get("q"))
}
