package histories

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// form is how a block is written at one point of a history.
type form struct {
	edition, label, key int
	createFirst         bool
	removed             bool
}

type configuration struct {
	area      string
	forms     map[string]form
	moves     []string
	secondRun bool
}

func (c configuration) with(name string, change func(*form)) configuration {
	changed := c.forms[name]
	change(&changed)
	c.forms = maps.Clone(c.forms)
	c.forms[name] = changed
	return c
}

func (c configuration) restored() configuration {
	for name := range c.forms {
		c = c.with(name, func(f *form) { f.removed = false })
	}
	return c
}

// has reports whether a block is written. Removing one takes along those that refer to it.
func (c configuration) has(name string) bool {
	if blockNamed(name).area != c.area || c.forms[name].removed || name == "second_run" && !c.secondRun {
		return false
	}
	return !slices.ContainsFunc(blocks, func(other block) bool { return blockNamed(name).refersTo(other.name) && !c.has(other.name) })
}

func (c configuration) complete() bool {
	return !slices.ContainsFunc(blocks, func(b block) bool { return c.forms[b.name].removed })
}

// createsFirst reports whether a block has create_before_destroy, or inherits it from one that depends on it.
func (c configuration) createsFirst(name string) bool {
	return c.forms[name].createFirst || slices.ContainsFunc(blocks, func(b block) bool {
		return (b.refersTo(name) || slices.Contains(b.after, name)) && c.has(b.name) && c.createsFirst(b.name)
	})
}

func (c configuration) resource(name string) string {
	return fmt.Sprintf("%s.%s_%d", blockNamed(name).kind, name, c.forms[name].label)
}

func (c configuration) address(name string) string {
	return fmt.Sprintf(`%s["k%d"]`, c.resource(name), c.forms[name].key)
}

func (c configuration) hcl() string {
	var text strings.Builder
	for _, b := range blocks {
		if !c.has(b.name) {
			continue
		}
		f := c.forms[b.name]
		body := strings.ReplaceAll(b.body, "$N", fmt.Sprint(f.edition))
		var after []string
		for _, other := range blocks {
			body = strings.ReplaceAll(body, "<"+other.name+">", c.address(other.name))
			if slices.Contains(b.after, other.name) && c.has(other.name) {
				after = append(after, c.resource(other.name))
			}
		}
		fmt.Fprintf(&text, "resource %q \"%s_%d\" {\nfor_each = toset([\"k%d\"])\n%s\n", b.kind, b.name, f.label, f.key, body)
		fmt.Fprintf(&text, "depends_on = [%s]\nlifecycle { create_before_destroy = %t }\n}\n", strings.Join(after, ", "), f.createFirst)
	}
	return text.String() + strings.Join(c.moves, "")
}
