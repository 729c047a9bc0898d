package kernel

import (
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

// Index groups a table's objects by a key, such as their parent. The table keeps it up to date.
type Index[K comparable, T jsonapi.Keyed] struct {
	source *Table[T]
	keyOf  func(*T) K
	groups map[K][]*T
}

// IndexBy adds an index to an empty table. An object whose key is the zero value is left out.
func IndexBy[K comparable, T jsonapi.Keyed](t *Table[T], keyOf func(*T) K) *Index[K, T] {
	x := &Index[K, T]{source: t, keyOf: keyOf, groups: map[K][]*T{}}
	t.indexes = append(t.indexes, indexer[T]{insert: x.insert, drop: x.drop, watch: x.watch})
	return x
}

// Children indexes a table by parent, and deletes a parent's children with it.
func Children[P, T jsonapi.Keyed](parents *Table[P], t *Table[T], parentOf func(*T) *P) *Index[*P, T] {
	x := IndexBy(t, parentOf)
	parents.OnDelete(x.DeleteAll)
	return x
}

// Of returns a key's objects, in order of arrival. Later changes leave the slice intact, and the caller must not write to it.
func (x *Index[K, T]) Of(key K) []*T { return slices.Clip(x.groups[key]) }

// DeleteAll removes a key's objects from the table as a cascade, which no veto stops.
func (x *Index[K, T]) DeleteAll(key K) {
	group := x.groups[key]
	delete(x.groups, key)
	for _, object := range group {
		x.source.Remove(object)
	}
}

func (x *Index[K, T]) insert(object *T) {
	var zero K
	key := x.keyOf(object)
	if key != zero {
		x.groups[key] = append(x.groups[key], object)
	}
}

func (x *Index[K, T]) drop(object *T) { x.dropFrom(x.keyOf(object), object) }

func (x *Index[K, T]) dropFrom(key K, object *T) {
	if x.groups[key] = lists.Without(x.groups[key], object); len(x.groups[key]) == 0 {
		delete(x.groups, key)
	}
}

func (x *Index[K, T]) watch(object *T) func() {
	before := x.keyOf(object)
	return func() {
		if x.keyOf(object) != before {
			x.dropFrom(before, object)
			x.insert(object)
		}
	}
}
