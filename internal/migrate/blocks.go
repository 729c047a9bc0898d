package migrate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// convertBlocks turns nested blocks into attributes.
func (c *conversion) convertBlocks() {
	d := c.d
	for _, block := range d.Body.Blocks {
		name, b := blockName(block), located{block, d.file}
		traits, exists := d.twin.arguments[name]
		switch same := d.blocks(name); {
		case slices.Contains(metaBlocks, name):
		case !exists || !slices.Contains(d.twin.Blocks, name):
			c.hold(d, b.at(), "it has a %s block. %s", name, d.twin.advice(name))
		case len(b.content().Body.Blocks) > 0 || block.Type == "dynamic" && (!b.has("for_each") || b.content() == b):
			c.hold(d, b.at(), "this %s block is not valid", name)
		case len(same) == 1 && block.Type != "dynamic" && !traits.isList:
			d.file.Replace(block.TypeRange, name+" =")
		case block == same[0].Block:
			c.joinBlocks(name, same, traits.isList)
		}
	}
}

// joinBlocks writes one argument in the place of several blocks, or of dynamic ones.
func (c *conversion) joinBlocks(name string, blocks []located, isList bool) {
	file, comments := c.d.file, ""
	var lists, objects []string
	for _, b := range blocks {
		if b.Type != "dynamic" {
			objects = append(objects, objectOf(b))
			lists = append(lists, "["+objectOf(b)+"]")
			continue
		}
		comments += file.Comments(b.Range(), b.content().inside(), b.argument("for_each").node.Range())
		lists = append(lists, loopOf(b))
	}

	value := "concat(" + strings.Join(lists, ", ") + ")"
	if len(objects) == len(blocks) {
		value = "[\n" + strings.Join(objects, ",\n") + ",\n]"
	} else if len(blocks) == 1 {
		value = lists[0]
	}
	if object, isSwitch := switchedObjectOf(blocks[0]); isSwitch && len(blocks) == 1 && !isList {
		value = object
	} else if !isList {
		value = "one(" + value + ")"
	}
	file.Rewrite(blocks[0].Range(), comments+name+" = "+value+"\n", c.d.depth+1)
	for _, b := range blocks[1:] {
		file.Delete(b.Range(), b.Range())
	}
}

// objectOf is a block's arguments as an object, whose syntax is the same.
func objectOf(b located) string { return "{" + b.file.Text(b.content().inside()) + "}" }

func iteratorName(dynamic located) string {
	if t := dynamic.argument("iterator").traversal(); t != nil {
		return t.RootName()
	}
	return blockName(dynamic.Block)
}

func iteratorUses(dynamic located) []hcl.Traversal {
	name := iteratorName(dynamic)
	return slices.DeleteFunc(references(dynamic.content().Body), func(t hcl.Traversal) bool { return t.RootName() != name })
}

// switchedObjectOf writes a block whose for_each only turns it on and off, as in: condition ? [1] : [].
func switchedObjectOf(dynamic located) (_ string, isSwitch bool) {
	items := dynamic.argument("for_each")
	choice, ok := items.bare().(*hclsyntax.ConditionalExpr)
	if !ok || dynamic.Type != "dynamic" || len(iteratorUses(dynamic)) > 0 {
		return "", false
	}
	condition := items.part(choice.Condition).text()
	switch [2]int{sizeOf(items.part(choice.TrueResult)), sizeOf(items.part(choice.FalseResult))} {
	case [2]int{1, 0}:
		return choose(condition, objectOf(dynamic), "null"), !strings.Contains(condition, "\n")
	case [2]int{0, 1}:
		return choose(condition, "null", objectOf(dynamic)), !strings.Contains(condition, "\n")
	}
	return "", false
}

// sizeOf is the length of a collection that is written out, or else -1.
func sizeOf(e expression) int {
	e, _ = e.argumentOf("toset", "tolist", "tomap")
	switch node := e.bare().(type) {
	case *hclsyntax.TupleConsExpr:
		return len(node.Exprs)
	case *hclsyntax.ObjectConsExpr:
		return len(node.Items)
	}
	return -1
}

// loopOf writes a dynamic block as a for expression.
func loopOf(dynamic located) string {
	name, uses, items := iteratorName(dynamic), iteratorUses(dynamic), dynamic.argument("for_each").operand()
	if slices.ContainsFunc(uses, func(t hcl.Traversal) bool { return stepName(t, 1) != "value" }) {
		// The key is used too, so the iterator keeps both its parts.
		items = "[for key, value in " + items + " : { key = key, value = value }]"
	} else {
		for _, t := range uses {
			dynamic.file.Replace(t[1].SourceRange(), "")
		}
	}
	return "[for " + name + " in " + items + " : " + objectOf(dynamic) + "]"
}
