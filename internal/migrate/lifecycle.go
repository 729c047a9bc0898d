package migrate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func (d *declaration) lifecycleArgument(name string) expression {
	for _, lifecycle := range d.blocks("lifecycle") {
		return lifecycle.argument(name)
	}
	return expression{}
}

func (d *declaration) ignoresAll() bool { return d.lifecycleArgument("ignore_changes").spells("all") }

// ignores reports whether ignore_changes covers a whole argument, or the block that holds it.
func (d *declaration) ignores(name string) bool {
	block, _, _ := strings.Cut(name, ".")
	items, _ := d.lifecycleArgument("ignore_changes").elements()
	return d.ignoresAll() || slices.ContainsFunc(items, func(item expression) bool {
		path := ignoredPath(item)
		return len(path) == 1 && path.RootName() == block
	})
}

// ignoredPath reads an element of ignore_changes, which may be in quotes.
func ignoredPath(item expression) hcl.Traversal {
	if text, quoted := item.literalString(); quoted {
		start := item.node.Range().Start
		start.Byte++
		path, _ := hclsyntax.ParseTraversalAbs([]byte(text), item.file.Path, start) // The CLI reports one that is not valid.
		return path
	}
	return item.traversal()
}

// rewriteIgnored brings the elements of ignore_changes into line with the arguments.
func (c *conversion) rewriteIgnored() {
	d, list := c.d, c.d.lifecycleArgument("ignore_changes")
	items, _ := list.elements()
	for i, item := range items {
		path := ignoredPath(item)
		name := stepName(path, 0)
		rename, _ := d.twin.rename(name)
		_, exists := d.twin.arguments[name]
		switch {
		case name == "":
		case rename.To != "":
			item.replace(rename.To)
		case d.typeName == runFrom && !exists:
			c.hold(d, item.at(), "it ignores changes of its %s block, which has no single counterpart. Remove that", name)
		case !exists && name != "id", c.isManagedByFold(name) && !d.has(name):
			list.deleteElement(i)
		case d.twin.isObject(name) && isFirstElement(path, 1):
			d.file.Replace(path[1].SourceRange(), "")
		}
	}
}

// isManagedByFold reports whether the owner only ignored an argument because its settings manage that.
func (c *conversion) isManagedByFold(name string) bool {
	return slices.ContainsFunc(c.d.folds, func(f *fold) bool { return slices.Contains(f.arguments, name) && !f.settings.ignores(name) })
}

func (c *conversion) addToLifecycle() {
	d, present := c.d, c.d.lifecycleArgument("ignore_changes")
	c.kept = slices.DeleteFunc(c.kept, d.ignores)
	ignored := notIn(present, slices.Concat(c.ignored, c.kept))

	var paragraphs []string
	if present.isSet() {
		present.addElements(ignored, d.depth+2)
	} else if len(ignored) > 0 {
		paragraphs = append(paragraphs, ignoreChanges(ignored, len(c.kept) > 0))
	}
	for _, precondition := range c.preconditions {
		paragraphs = append(paragraphs, precondition+"\n")
	}
	switch lifecycle, text := d.blocks("lifecycle"), strings.Join(paragraphs, "\n"); {
	case text == "":
	case len(lifecycle) > 0:
		d.file.AddTo(lifecycle[0].Block, hcl.Range{}, text, d.depth+1)
	default:
		d.file.AddTo(d.Block, hcl.Range{}, "lifecycle {\n"+text+"}\n", d.depth)
	}
}

func ignoreChanges(names []string, explain bool) string {
	const longestLine = 100
	text := "ignore_changes = [" + strings.Join(names, ", ") + "]\n"
	if len(text) > longestLine {
		text = "ignore_changes = [\n" + strings.Join(names, ",\n") + ",\n]\n"
	}
	if explain {
		return "# These keep the server's values. To set one, take it off this list.\n" + text
	}
	return text
}
