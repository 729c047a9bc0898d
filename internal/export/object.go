package export

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// object is one thing on the server. The export may manage it, look it up, or have no use for it.
type object struct {
	kind *kind
	// importID is blank for what cannot be imported.
	importID string
	// ids holds the IDs by which other objects refer to this one, each with the attribute that gives it.
	ids map[string]string
	// name is what a person calls it, within its owner.
	name string
	// owner is what it belongs to, and so decides its file and whether a filter takes it. It is nil at the top.
	owner *object
	// createdAt is zero where the server does not say.
	createdAt time.Time
	// lookup holds the arguments of the data source of the same type that finds it. It is nil if none does.
	lookup map[string]string
	// protection says why it must not be destroyed, if so.
	protection string
	// builtIn marks what the service makes by itself.
	builtIn bool
	// note is a comment for its block.
	note string

	// What follows is filled in by the later steps.

	exported  bool
	arguments attributes
	// ignored are the arguments whose present values the provider would refuse in a configuration.
	ignored    []string
	secrets    []string
	references map[string]reference
	label      string
}

// named starts an object whose ID both imports it and refers to it, and which a data source finds by name.
func named(id, name string, createdAt time.Time) *object {
	return &object{importID: id, ids: map[string]string{id: "id"}, name: name, createdAt: createdAt, lookup: map[string]string{"name": name}}
}

func (o *object) address() string { return o.kind.typeName() + "." + o.label }

// String names the object in messages, before it has a label.
func (o *object) String() string {
	if o.owner == nil || o.kind.standsAlone {
		return fmt.Sprintf("%q", cmp.Or(o.name, o.importID))
	}
	if o.name == "" {
		return o.owner.String()
	}
	return fmt.Sprintf("%q of %s", o.name, o.owner)
}

func (o *object) root() *object {
	if o.owner == nil {
		return o
	}
	return o.owner.root()
}

// position orders objects so that each follows its owner.
func (o *object) position() string {
	own := fmt.Sprintf("%02d%s ", slices.Index(kinds, o.kind), o.label)
	if o.owner == nil {
		return own
	}
	return o.owner.position() + own
}

func sortObjects(objects []*object) {
	positions := make(map[*object]string, len(objects))
	for _, o := range objects {
		positions[o] = o.position()
	}
	slices.SortFunc(objects, func(a, b *object) int { return cmp.Compare(positions[a], positions[b]) })
}
