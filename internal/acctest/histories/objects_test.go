package histories

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/acctest"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// object says where the server keeps what a block makes. In a path, * is the ID of the parent block's object.
type object struct {
	parent, list, collection string
	// name picks the object out of a list that holds others too. So does match, where a name cannot.
	name  string
	match func(*world, acctest.Object) bool
	// field is the attribute that shows the block's edition. value, if set, gives it in place of "edition-N".
	field string
	value func(w *world, edition int) string
	// remove, if set, deletes the object outside Terraform in place of a DELETE in its collection.
	remove      func(*world, acctest.Object)
	undeletable bool
	// warnsOfTwins is for a token: a kill can leave a second one, which a warning must have named.
	warnsOfTwins bool
	// sole is for an object of which there is one or none, whose own path stands in list.
	sole bool
	// read, if set, replaces the listing of the path in list, and edit a PATCH of field.
	read func(w *world, path string) []acctest.Object
	edit func(w *world, item acctest.Object, value string)
}

const organization = "organizations/" + sandbox.Organization

// find lists what the server holds for a block: more than one object if it was doubled.
func (w *world) find(name string) []acctest.Object {
	o := objects[name]
	path, ok := w.beneathParent(o, o.list)
	if !ok || o.sole && !w.env.API.Exists(path) {
		return nil
	}
	if o.sole {
		return []acctest.Object{w.env.API.Get(path)}
	}
	if o.read != nil {
		return o.read(w, path)
	}
	return slices.DeleteFunc(w.env.API.List(path), func(item acctest.Object) bool {
		return o.name != "" && item.Text("attributes.name") != o.name || o.match != nil && !o.match(w, item)
	})
}

func (w *world) beneathParent(o object, path string) (string, bool) {
	for name, value := range w.given {
		path = strings.ReplaceAll(path, "{"+name+"}", value)
	}
	if o.parent == "" {
		return path, true
	}
	parent := w.idOf(o.parent)
	return strings.Replace(path, "*", parent, 1), parent != ""
}

// idOf is blank if the server holds nothing for the block.
func (w *world) idOf(name string) string {
	if found := w.find(name); len(found) > 0 {
		return found[0].ID()
	}
	return ""
}

func (w *world) fieldValue(name string, n int) string {
	if value := objects[name].value; value != nil {
		return value(w, n)
	}
	return edition(n)
}

func (w *world) editOutside(name string) {
	o := objects[name]
	collection, _ := w.beneathParent(o, o.collection)
	for _, item := range w.find(name) {
		if value := w.fieldValue(name, w.fresh()); o.edit != nil {
			o.edit(w, item, value)
		} else {
			w.env.API.Patch(collection+"/"+item.ID(), item.Text("type"), acctest.JSON(acctest.Object{o.field: value}))
		}
	}
	if name == "variable" {
		w.allowRepeat(name)
	}
}

func (w *world) deleteOutside(name string) {
	o := objects[name]
	collection, _ := w.beneathParent(o, o.collection)
	for _, item := range w.find(name) {
		if o.remove != nil {
			o.remove(w, item)
		} else {
			w.env.API.Delete(collection + "/" + item.ID())
		}
	}
	delete(w.workspaceIDs, name)
	w.allowRepeat(name)
}

// objectDifferences lists where the server's objects are not those that are configured and in state.
func (w *world) objectDifferences() (differences []string) {
	state := w.cli.State()
	for _, b := range blocks {
		o, isObject := objects[b.name]
		if !isObject || b.area != w.config.area {
			continue
		}
		differ := func(format string, args ...any) {
			differences = append(differences, b.name+" "+fmt.Sprintf(format, args...))
		}
		stored := state[w.config.address(b.name)].ID()
		found := slices.DeleteFunc(w.find(b.name), func(item acctest.Object) bool {
			return o.warnsOfTwins && item.ID() != stored && strings.Contains(w.warnings, item.ID())
		})
		switch want := w.fieldValue(b.name, w.config.forms[b.name].edition); {
		case !w.config.has(b.name):
			if len(found) > 0 && !w.mayHaveOrphans {
				differ("was removed, but the server still has %s", found[0].ID())
			}
		case len(found) == 0:
			differ("is missing")
		case len(found) > 1:
			differ("is silently doubled: %s and %s", found[0].ID(), found[1].ID())
		case !strings.Contains(stored, found[0].ID()):
			differ("is %s on the server, and %q in state", found[0].ID(), stored)
		case o.field != "" && found[0].Text("attributes."+o.field) != want:
			differ("has the %s %q, want %q", o.field, found[0].Text("attributes."+o.field), want)
		case slices.Contains(workspaces, b.name) && found[0].Text("relationships.project.data.id") != w.idOf("project"):
			differ("is in another project")
		}
	}
	return differences
}

// checkWorkspacesKept fails if an apply deleted a workspace, and with it its state, without being asked to.
func (w *world) checkWorkspacesKept(s step) {
	for _, name := range workspaces {
		before, now := w.workspaceIDs[name], w.idOf(name)
		if before != "" && now != before && !w.asksToDelete(s, name) {
			w.t.Errorf("the workspace %s was deleted unasked: it was %s, and is now %q", name, before, now)
		}
		w.workspaceIDs[name] = now
	}
}
