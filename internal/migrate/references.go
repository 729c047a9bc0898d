package migrate

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// place says what comes after an expression, where that matters to a list that becomes an object.
type place int

const (
	splatted place = iota + 1
	indexed
)

// rewriteAddress points the steps that name d at what takes its place.
func (s scope) rewriteAddress(e expression, d *declaration, steps hcl.Traversal) {
	if d.fold != nil && !d.fold.sameInstances {
		s.hold(d, e.at(), "it is read here, and its instances are not those of %s. Read from that instead", d.fold.owner.address())
	} else if d.onlyDestroys() {
		s.hold(d, e.at(), "it is read here, and the %s that would replace it has no run. Use depends_on instead", teardownType)
	}
	e.file.Replace(steps.SourceRange(), d.newAddress())
}

// followSteps rewrites the attributes that steps select from a value.
func (s scope) followSteps(e expression, value *shape, steps hcl.Traversal) *shape {
	for i := 0; i < len(steps) && value != nil; i++ {
		name := stepName(steps, i)
		if name == "" {
			value = value.anyElement()
			continue
		}
		if slices.ContainsFunc(value.objects, func(d *declaration) bool { return d.twin.readsDifferently(name) }) {
			s.rewriteAttribute(e, value, steps[i:])
		}
		for _, d := range value.objects {
			d.read[name] = true
		}
		value = value.field(name)
	}
	return value
}

// rewriteAttribute rewrites the first of steps, which selects an attribute that differs here.
func (s scope) rewriteAttribute(e expression, value *shape, steps hcl.Traversal) {
	name, first := stepName(steps, 0), value.objects[0]
	rename, renamed := first.twin.rename(name)
	alike := !slices.ContainsFunc(value.objects, func(d *declaration) bool {
		other, _ := d.twin.rename(name)
		return other != rename || d.twin.isObject(name) != first.twin.isObject(name)
	})
	switch {
	case value.unsure || !alike:
		s.holdReaders(value, name, e.at())
	case first.twin.isObject(name):
		s.rewriteListOfOne(e, value, steps)
	case renamed && rename.To == "" && s.isAlwaysGiven(value, name):
		// The argument has the same value, and is known before the apply.
	case renamed && rename.ReadAs != "":
		e.file.Replace(steps[0].SourceRange(), "."+rename.ReadAs)
	case !s.readThroughCompanion(e, first, steps):
		for _, d := range value.objects {
			s.hold(d, e.at(), "its %s is read here. %s", name, d.twin.advice(name))
		}
	}
}

// isAlwaysGiven reports whether an argument that keeps its name is never null. A test knows its own inputs.
func (s scope) isAlwaysGiven(value *shape, name string) bool {
	return !slices.ContainsFunc(value.objects, func(d *declaration) bool {
		if d.fold != nil {
			d = d.fold.owner
		}
		_, exists := d.twin.arguments[name]
		given, isConditional := d.setting(name), slices.ContainsFunc(d.folds, func(f *fold) bool { return f.condition != nil })
		return !exists || !given.isSet() || isConditional || !d.module.isNeverNull(given) && (!s.inTest || d.module.canBe(given, "null"))
	})
}

// holdReaders gives up on an attribute that is read in a way that cannot be rewritten.
func (s scope) holdReaders(value *shape, name string, at position) {
	for _, d := range value.objects {
		if d.twin.readsDifferently(name) {
			s.hold(d, at, "this may read its %s, which differs here. Read that from the resource itself, and pass on the value", name)
		}
	}
}

// rewriteListOfOne drops [0], or else makes a list of the object again.
func (s scope) rewriteListOfOne(e expression, value *shape, steps hcl.Traversal) {
	switch after := s.places[e.node]; {
	case isFirstElement(steps, 1):
		e.file.Replace(steps[1].SourceRange(), "")
	case len(steps) > 1 || after == indexed:
		s.holdReaders(value, stepName(steps, 0), e.at())
	case after != splatted:
		e.file.Replace(steps[0].SourceRange(), e.file.Original(steps[0].SourceRange())+"[*]")
	}
}

// startOf returns the reference with which a chain of indexes and attributes begins.
func startOf(e expression) hcl.Traversal {
	switch node := e.node.(type) {
	case *hclsyntax.RelativeTraversalExpr:
		return startOf(e.part(node.Source))
	case *hclsyntax.IndexExpr:
		return startOf(e.part(node.Collection))
	case *hclsyntax.FunctionCallExpr:
		if node.Name == "lookup" && len(node.Args) == 2 {
			return startOf(e.part(node.Args[0]))
		}
	}
	return e.traversal()
}

// rewriteDependencies rewrites a depends_on list, in which a folded resource may repeat its owner.
func (s scope) rewriteDependencies(list expression) {
	items, _ := list.elements()
	var seen []string
	for i, item := range items {
		if d, steps := s.module.declared(item.traversal()); d != nil && d.leaves() {
			if d.fold != nil {
				item.replace(d.newAddress())
			} else {
				item.file.Replace(item.traversal()[:steps].SourceRange(), d.newAddress())
			}
		}
		if slices.Contains(seen, item.text()) && strings.HasPrefix(item.text(), "hcptf_") {
			list.deleteElement(i)
			continue
		}
		seen = append(seen, item.text())
	}
}

// rewriteTriggers rewrites replace_triggered_by. A whole resource fires at any update, even one that writes nothing.
func (s scope) rewriteTriggers(list expression) {
	items, _ := list.elements()
	for _, item := range items {
		for _, d := range s.follow(item).all() {
			const reason = "the move would update %s, and so replace this resource. Name an attribute here, such as id"
			if d.fold != nil || d.typeName == runFrom {
				s.hold(d, item.at(), reason, d.newAddress())
			}
			for _, f := range d.folds {
				s.hold(f.settings, item.at(), reason, d.newAddress())
			}
			if d.has(consumersArgument) || d.has(slugArgument) || d.grantsPool || d.typeName == "tfe_variable_set" && d.has("workspace_ids") {
				s.hold(d, item.at(), reason, d.newAddress())
			}
		}
	}
}

// followModule rewrites the references of a whole module.
func (p *pass) followModule(m *module) {
	s := p.scopeOf(m)
	for _, d := range m.declarations {
		s.within(d.located).with("self", instanceOf(d)).followBlock(d.located)
	}
	for _, file := range m.files {
		for _, block := range file.Body.Blocks {
			switch b := (located{block, file}); b.Type {
			case "resource", "data", "ephemeral", "terraform", "moved", "removed":
				// A moved block stays as it is: the one that is added carries on from where it ends.
			case "check":
				for _, assertion := range b.blocks("assert") {
					s.followBlock(assertion)
				}
			case "import":
				p.followed[b.argument("to").node] = nil
				s.within(b).followBlock(b)
			default:
				s.within(b).followBlock(b)
			}
		}
	}
	for _, c := range m.calls {
		if c.child == nil {
			p.holdPassedOutside(c)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.outputs)) {
		own := slices.DeleteFunc(slices.Clone(s.follow(m.outputs[name]).all()), func(d *declaration) bool { return d.module != m })
		p.noteWholeObjects(name, m.outputs[name], own)
	}
}

// holdPassedOutside keeps the objects that differ here, if code that cannot be seen is given them whole.
func (p *pass) holdPassedOutside(c *call) {
	for _, a := range c.arguments() {
		for _, d := range p.followed[a.Expr].all() {
			if !slices.Contains(metaArguments, a.Name) && len(d.twin.differences()) > 0 {
				p.hold(d, c.argument(a.Name).at(), "module.%s is given it whole, and is not a local module. Give that only the attributes it needs",
					c.Labels[0])
			}
		}
	}
}

// noteWholeObjects warns the author of a module whose callers see the attributes change.
func (p *pass) noteWholeObjects(output string, value expression, held []*declaration) {
	var differing []string
	for _, d := range held {
		// Callers may read the values, so they must be fetched.
		d.read["values"] = true
		differing = append(differing, d.twin.differences()...)
	}
	if slices.Sort(differing); len(differing) > 0 {
		p.note(value.at(), "output %s holds whole objects. Callers that are not migrated with it will see a difference in: %s",
			output, strings.Join(slices.Compact(differing), ", "))
	}
}
