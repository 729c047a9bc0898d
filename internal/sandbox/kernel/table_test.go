package kernel

import (
	"errors"
	"slices"
	"testing"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/kernel/jsonapi"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

type node struct {
	Record
	parent *node
	name   string
}

func add(table *Table[node], id string, parent *node) *node {
	n := &node{Record: Record{ID: id}, parent: parent}
	table.Add(n)
	return n
}

func parentOf(n *node) *node { return n.parent }

func expectIDs(t *testing.T, nodes []*node, want ...string) {
	t.Helper()
	if got := lists.Map(nodes, (*node).Key); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func mustDelete(t *testing.T, table *Table[node], n *node) {
	t.Helper()
	if err := table.Delete(n); err != nil {
		t.Fatal(err)
	}
}

func TestTableKeepsTheOrderOfCreation(t *testing.T) {
	var table Table[node]
	c, a := add(&table, "c", nil), add(&table, "a", nil)
	add(&table, "d", nil)
	mustDelete(t, &table, a)
	add(&table, "b", nil)

	expectIDs(t, table.All(), "c", "d", "b")
	if table.Get("c") != c || !table.Has(c) || table.Get("a") != nil || table.Has(a) {
		t.Error("lookup by ID disagrees with the list")
	}
}

func TestDeleteCascadesThroughGenerations(t *testing.T) {
	var parents, children, grandchildren Table[node]
	ofParent := Children(&parents, &children, parentOf)
	Children(&children, &grandchildren, parentOf)
	children.VetoDelete(func(*node) error { return errors.New("a cascade must not ask") })
	doomed, kept := add(&parents, "doomed", nil), add(&parents, "kept", nil)
	add(&grandchildren, "x", add(&children, "a", doomed))
	add(&grandchildren, "y", add(&children, "b", kept))
	add(&children, "c", doomed)
	add(&children, "orphan", nil)
	expectIDs(t, ofParent.Of(doomed), "a", "c")
	expectIDs(t, ofParent.Of(nil))

	mustDelete(t, &parents, doomed)

	expectIDs(t, ofParent.Of(doomed))
	expectIDs(t, children.All(), "b", "orphan")
	expectIDs(t, grandchildren.All(), "y")
}

func TestCascadeClearsAChildsOtherIndexes(t *testing.T) {
	var parents, children Table[node]
	Children(&parents, &children, parentOf)
	everything := IndexBy(&children, func(*node) bool { return true })
	parent := add(&parents, "parent", nil)
	add(&children, "a", parent)
	add(&children, "b", nil)

	mustDelete(t, &parents, parent)

	expectIDs(t, everything.Of(true), "b")
}

func TestVetoLeavesEverythingInPlace(t *testing.T) {
	var parents, children Table[node]
	ofParent := Children(&parents, &children, parentOf)
	refusal := errors.New("in use")
	parents.VetoDelete(func(*node) error { return nil })
	parents.VetoDelete(func(*node) error { return refusal })
	parents.VetoDelete(func(*node) error { return errors.New("a later objection") })
	parent := add(&parents, "parent", nil)
	add(&children, "child", parent)

	if err := parents.Delete(parent); !errors.Is(err, refusal) {
		t.Errorf("got %v, want the first objection", err)
	}
	expectIDs(t, parents.All(), "parent")
	expectIDs(t, ofParent.Of(parent), "child")
}

func TestHooksRunOnceInOrderAndSeeTheChange(t *testing.T) {
	var table Table[node]
	var calls []string
	note := func(name string, stored bool) func(*node) {
		return func(n *node) {
			calls = append(calls, name)
			if table.Has(n) != stored {
				t.Errorf("%s ran before the table changed", name)
			}
		}
	}
	table.OnAdd(note("added", true))
	table.OnDelete(note("first", false))
	table.OnDelete(note("second", false))

	n := add(&table, "a", nil)
	table.Remove(n)
	table.Remove(n)

	if want := []string{"added", "first", "second"}; !slices.Equal(calls, want) {
		t.Errorf("got %q, want %q", calls, want)
	}
}

func TestUpdateMovesAnObjectOnlyWhereItsKeyChanged(t *testing.T) {
	var table Table[node]
	byName, ofParent := IndexBy(&table, func(n *node) string { return n.name }), IndexBy(&table, parentOf)
	parent := &node{}
	a := add(&table, "a", parent)
	add(&table, "b", parent)

	table.Update(a, func() { a.name = "old" })
	table.Update(a, func() { a.name = "new" })

	expectIDs(t, byName.Of("old"))
	expectIDs(t, byName.Of("new"), "a")
	expectIDs(t, ofParent.Of(parent), "a", "b")
}

func TestAListedGroupOutlastsChanges(t *testing.T) {
	var table Table[node]
	ofParent, parent := IndexBy(&table, parentOf), &node{}
	a := add(&table, "a", parent)
	add(&table, "b", parent)
	add(&table, "c", parent)

	listed := ofParent.Of(parent)
	extended := append(ofParent.Of(parent), a)
	add(&table, "d", parent)
	table.Remove(a)

	expectIDs(t, listed, "a", "b", "c")
	expectIDs(t, extended, "a", "b", "c", "a")
	expectIDs(t, ofParent.Of(parent), "b", "c", "d")
}

func TestLinkAddsRegisteredRelationships(t *testing.T) {
	var table Table[node]
	table.OnLink(func(n *node, rels jsonapi.Relationships) { rels["other"] = jsonapi.ToOne("nodes", n.ID) })

	rels := table.Link(add(&table, "a", nil), jsonapi.Relationships{"own": {}})

	if got := string(rels["other"].Data); len(rels) != 2 || got != `{"id":"a","type":"nodes"}` {
		t.Errorf("got %d relationships, with %s", len(rels), got)
	}
}
