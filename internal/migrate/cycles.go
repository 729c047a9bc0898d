package migrate

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// site is a module at one place in a configuration. via and parent are nil at the root.
type site struct {
	module   *module
	via      *call
	parent   *site
	children map[*call]*site
}

func (s *site) child(c *call) *site {
	if s.children == nil {
		s.children = map[*call]*site{}
	}
	if s.children[c] == nil {
		s.children[c] = &site{module: c.child, via: c, parent: s}
	}
	return s.children[c]
}

// sitesOf returns every place at which the configurations use m.
func sitesOf(m *module) []*site {
	sites := []*site{}
	for _, c := range m.callers {
		if !c.isRecursive() {
			for _, parent := range sitesOf(c.parent) {
				sites = append(sites, parent.child(c))
			}
		}
	}
	if len(sites) == 0 {
		return []*site{{module: m}}
	}
	return sites
}

// isRecursive reports whether a module calls itself, which the CLI refuses.
func (c *call) isRecursive() bool {
	return c.child != nil && slices.Contains(c.child.descendants(), c.parent)
}

// refuseCycles holds back each settings resource whose fold would make its owner depend on itself.
func (p *pass) refuseCycles(m *module) {
	// Giving up the settings of a workspace may save the list of a pool, but not the other way round.
	for _, poolsNow := range []bool{false, true} {
		for _, d := range m.declarations {
			if f := d.fold; f != nil && (d.typeName == allowedWorkspacesFrom) == poolsNow && slices.ContainsFunc(sitesOf(m), f.makesCycle) {
				p.hold(d, d.at(), "as arguments of %s, its references would form a cycle. %s", f.owner.address(), cycleAdvice(d))
				d.fold, f.owner.folds = nil, slices.DeleteFunc(f.owner.folds, func(other *fold) bool { return other == f })
			}
		}
	}
}

func cycleAdvice(settings *declaration) string {
	if settings.has(consumersArgument) {
		return "To move it by hand, import an hcptf_remote_state_consumer for each consumer"
	}
	return "If it concerns an agent pool's allowed workspaces, set " + grantArgument + " on them instead"
}

func (f *fold) makesCycle(at *site) bool {
	s := &search{goal: node{at, f.owner.address()}, visited: map[node]bool{}}
	return s.fromFold(at, f)
}

// search walks the dependencies as they will be after the folds.
type search struct {
	goal    node
	visited map[node]bool
}

type node struct {
	site *site
	name string
}

// visit reports whether a node leads to the goal. onward says so for a node that is new.
func (s *search) visit(at *site, name string, onward func() bool) bool {
	n := node{at, name}
	if n == s.goal || s.visited[n] {
		return n == s.goal
	}
	s.visited[n] = true
	return onward() || s.fromCall(at)
}

// fromCall covers what everything in a module waits for.
func (s *search) fromCall(at *site) bool {
	return at.via != nil && s.visit(at.parent, "call "+at.via.Labels[0], func() bool {
		return slices.ContainsFunc([]string{"count", "for_each", "depends_on"}, func(name string) bool {
			return s.fromExpression(at.parent, at.via.argument(name))
		})
	})
}

func (s *search) fromExpression(at *site, e expression) bool {
	return e.isSet() && s.fromAny(at, references(e.node))
}

func (s *search) fromAny(at *site, references []hcl.Traversal) bool {
	return slices.ContainsFunc(references, func(t hcl.Traversal) bool { return s.fromReference(at, t) })
}

func (s *search) fromReference(at *site, t hcl.Traversal) bool {
	switch name := stepName(t, 1); t.RootName() {
	case "local":
		return s.visit(at, "local."+name, func() bool { return s.fromExpression(at, at.module.locals[name]) })
	case "var":
		return at.via != nil && s.visit(at, "var."+name, func() bool { return s.fromExpression(at.parent, at.via.argument(name)) })
	case "module":
		c := at.module.call(name)
		return c != nil && s.fromModule(at, c, t[2:])
	}
	d, _ := at.module.declared(t)
	return d != nil && s.fromDeclaration(at, d)
}

func (s *search) fromModule(at *site, c *call, steps hcl.Traversal) bool {
	if c.child == nil || c.isRecursive() {
		return s.visit(at, "module."+c.Labels[0], func() bool { return s.fromAny(at, references(c.Body)) })
	}
	inner := at.child(c)
	if c.has("count") || c.has("for_each") {
		steps = steps[min(1, len(steps)):]
	}
	fromOutput := func(name string) bool {
		return s.visit(inner, "output."+name, func() bool { return s.fromExpression(inner, c.child.outputs[name]) })
	}
	if name := stepName(steps, 0); name != "" {
		return fromOutput(name)
	}
	return slices.ContainsFunc(slices.Collect(maps.Keys(c.child.outputs)), fromOutput) ||
		slices.ContainsFunc(c.child.declarations, func(d *declaration) bool { return s.fromDeclaration(inner, d) }) ||
		slices.ContainsFunc(c.child.calls, func(below *call) bool { return s.fromModule(inner, below, nil) })
}

func (s *search) fromDeclaration(at *site, d *declaration) bool {
	if d.fold != nil {
		d = d.fold.owner
	}
	return s.visit(at, d.address(), func() bool {
		return s.fromAny(at, references(d.Body)) || slices.ContainsFunc(d.folds, func(f *fold) bool { return s.fromFold(at, f) })
	})
}

func (s *search) fromFold(at *site, f *fold) bool {
	var added []hcl.Traversal
	for _, taken := range f.taken() {
		added = append(added, references(taken)...)
	}
	if _, keys := f.settings.repetition(); keys.isSet() && !f.sameInstances {
		added = append(added, references(keys.node)...)
	}
	for _, dependency := range f.dependencies() {
		added = append(added, dependency.traversal())
	}
	return s.fromAny(at, added)
}

// dependencies returns what the owner takes over from the depends_on of the settings.
func (f *fold) dependencies() []expression {
	items, _ := f.settings.argument("depends_on").elements()
	return slices.DeleteFunc(items, func(item expression) bool {
		d, _ := f.owner.module.declared(item.traversal())
		return item.traversal() == nil || len(f.grantees) > 0 || d == f.owner || d != nil && d.fold != nil && d.fold.owner == f.owner
	})
}
