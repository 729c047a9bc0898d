package kernel

import (
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
)

// Table holds the objects of one type by ID. Other types attach to it with indexes and hooks. The zero value is empty and usable.
type Table[T jsonapi.Keyed] struct {
	rows                  map[string]row[T]
	added                 int
	indexes               []indexer[T]
	vetoes                []func(*T) error
	afterAdd, afterRemove []func(*T)
	linkers               []func(*T, jsonapi.Relationships)
}

type row[T any] struct {
	object   *T
	position int
}

// indexer is an Index without the type of its key.
type indexer[T any] struct {
	insert, drop func(*T)
	// watch notes an object's key, and returns the function that moves the object if the key has changed.
	watch func(*T) func()
}

// Get returns nil if there is no such object.
func (t *Table[T]) Get(id string) *T { return t.rows[id].object }

// Has reports whether the object is stored, which may have changed while the lock was released.
func (t *Table[T]) Has(object *T) bool { return t.Get((*object).Key()) == object }

// All returns every object in order of creation. Prefer an index for a large table.
func (t *Table[T]) All() []*T {
	// A sort would be compiled for each table in each domain.
	byPosition := make([]*T, t.added)
	for _, r := range t.rows {
		byPosition[r.position-1] = r.object
	}
	all := byPosition[:0]
	for _, object := range byPosition {
		if object != nil {
			all = append(all, object)
		}
	}
	return all
}

// Add stores a new object, and then calls the OnAdd hooks.
func (t *Table[T]) Add(object *T) {
	if t.rows == nil {
		t.rows = map[string]row[T]{}
	}
	t.added++
	t.rows[(*object).Key()] = row[T]{object, t.added}
	for _, x := range t.indexes {
		x.insert(object)
	}
	for _, hook := range t.afterAdd {
		hook(object)
	}
}

// Update makes a change that may alter the object's key in an index, such as a new name.
func (t *Table[T]) Update(object *T, change func()) {
	var moves []func()
	for _, x := range t.indexes {
		moves = append(moves, x.watch(object))
	}
	change()
	for _, move := range moves {
		move()
	}
}

// Delete removes an object, unless a veto objects. The first objection is returned.
func (t *Table[T]) Delete(object *T) error {
	for _, veto := range t.vetoes {
		if err := veto(object); err != nil {
			return err
		}
	}
	t.Remove(object)
	return nil
}

// Remove asks no veto, since a child cannot outlive its parent.
func (t *Table[T]) Remove(object *T) {
	if !t.Has(object) {
		return
	}
	delete(t.rows, (*object).Key())
	for _, x := range t.indexes {
		x.drop(object)
	}
	for _, hook := range t.afterRemove {
		hook(object)
	}
}

// ServeDelete is the handler of a plain delete.
func (t *Table[T]) ServeDelete(_ *Call, object *T) (*jsonapi.Reply, error) {
	return jsonapi.NoContent(), t.Delete(object)
}

// VetoDelete lets check refuse a Delete. A cascade does not ask it.
func (t *Table[T]) VetoDelete(check func(*T) error) { t.vetoes = append(t.vetoes, check) }

// OnAdd calls hook with each object once it is stored.
func (t *Table[T]) OnAdd(hook func(*T)) { t.afterAdd = append(t.afterAdd, hook) }

// OnDelete calls hook with each object once it has left the table. Hooks and cascades run in order of registration.
func (t *Table[T]) OnDelete(hook func(*T)) { t.afterRemove = append(t.afterRemove, hook) }

// OnLink lets another type add relationships to this one's replies.
func (t *Table[T]) OnLink(hook func(*T, jsonapi.Relationships)) { t.linkers = append(t.linkers, hook) }

// Link adds the relationships that other types have registered. The type's renderer calls it.
func (t *Table[T]) Link(object *T, rels jsonapi.Relationships) jsonapi.Relationships {
	for _, hook := range t.linkers {
		hook(object, rels)
	}
	return rels
}
