package migrate

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// scope is a place in a module where expressions are read. Following an expression rewrites its
// references, and finds its shape so that attributes are rewritten wherever the objects go.
type scope struct {
	*pass
	module *module
	// names holds what for expressions, dynamic blocks, each and self stand for.
	names  map[string]*shape
	inTest bool
}

func (p *pass) scopeOf(m *module) scope { return scope{pass: p, module: m} }

func (s scope) with(name string, value *shape) scope {
	s.names = maps.Collect(maps.All(s.names))
	s.names[name] = value
	return s
}

// withIterator adds a name that has a key and a value, as each does.
func (s scope) withIterator(name string, collection expression) scope {
	return s.with(name, &shape{fields: map[string]*shape{"value": s.follow(collection).anyElement()}})
}

// within is the scope inside a top-level block.
func (s scope) within(b located) scope {
	if b.has("for_each") {
		return s.withIterator("each", b.argument("for_each"))
	}
	return s
}

// followBlock follows every expression of a block, and of those within it.
func (s scope) followBlock(b located) {
	for _, a := range b.arguments() {
		switch a.Name {
		case "depends_on":
			s.rewriteDependencies(b.argument(a.Name))
		case "replace_triggered_by":
			s.rewriteTriggers(b.argument(a.Name))
		default:
			s.follow(b.argument(a.Name))
		}
	}
	for _, block := range b.Body.Blocks {
		if nested := (located{block, b.file}); block.Type == "dynamic" {
			s.withIterator(iteratorName(nested), nested.argument("for_each")).followBlock(nested)
		} else {
			s.followBlock(nested)
		}
	}
}

// follow rewrites an expression once, however often it is asked for.
func (s scope) follow(e expression) *shape {
	if !e.isSet() {
		return nil
	}
	if known, seen := s.followed[e.node]; seen {
		return known
	}
	s.followed[e.node] = nil // This ends a circle of locals.
	s.followed[e.node] = s.followNode(e)
	return s.followed[e.node]
}

func (s scope) followNode(e expression) *shape {
	switch node := e.node.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		start, steps := s.followRoot(e, node.Traversal)
		return s.followSteps(e, start, node.Traversal[min(steps, len(node.Traversal)):])
	case *hclsyntax.RelativeTraversalExpr:
		return s.followSteps(e, s.follow(e.part(node.Source)), node.Traversal)
	case *hclsyntax.IndexExpr:
		s.follow(e.part(node.Key))
		s.places[node.Collection] = indexed
		return s.follow(e.part(node.Collection)).anyElement()
	case *hclsyntax.SplatExpr:
		return s.followSplat(e, node)
	case *hclsyntax.ForExpr:
		inner := s.with(node.ValVar, s.follow(e.part(node.CollExpr)).anyElement()).with(node.KeyVar, nil)
		inner.follow(e.part(node.KeyExpr))
		inner.follow(e.part(node.CondExpr))
		if node.Group {
			return collectionOf(collectionOf(inner.follow(e.part(node.ValExpr))))
		}
		return collectionOf(inner.follow(e.part(node.ValExpr)))
	case *hclsyntax.ConditionalExpr:
		s.follow(e.part(node.Condition))
		return s.followAny(e, node.TrueResult, node.FalseResult)
	case *hclsyntax.TupleConsExpr:
		return collectionOf(s.followAny(e, node.Exprs...))
	case *hclsyntax.ObjectConsExpr:
		return s.followObject(e)
	case *hclsyntax.ObjectConsKeyExpr:
		if node.ForceNonLiteral || hcl.ExprAsKeyword(node.Wrapped) == "" {
			s.follow(e.part(node.Wrapped))
		}
	case *hclsyntax.FunctionCallExpr:
		return s.followCall(e, node)
	case *hclsyntax.ParenthesesExpr:
		return s.follow(e.part(node.Expression))
	case *hclsyntax.TemplateWrapExpr:
		return s.follow(e.part(node.Wrapped))
	case *hclsyntax.TemplateExpr:
		s.followAny(e, node.Parts...)
	case *hclsyntax.TemplateJoinExpr:
		s.follow(e.part(node.Tuple))
	case *hclsyntax.BinaryOpExpr:
		s.followAny(e, node.LHS, node.RHS)
	case *hclsyntax.UnaryOpExpr:
		s.follow(e.part(node.Val))
	}
	return nil
}

// followAny is the shape of a value that is any one of several.
func (s scope) followAny(e expression, nodes ...hclsyntax.Expression) *shape {
	var joined *shape
	unsure := false
	for _, node := range nodes {
		one := s.follow(e.part(node))
		joined, unsure = either(joined, one), unsure || one == nil && !e.part(node).is("null", "[]", "{}")
	}
	if unsure {
		return joined.doubted()
	}
	return joined
}

func (s scope) followObject(e expression) *shape {
	object := &shape{fields: map[string]*shape{}}
	for _, f := range e.fields() {
		s.follow(f.key)
		if _, fixed := f.key.literalString(); fixed {
			object.fields[f.name] = s.follow(f.value)
		} else {
			object.element = either(object.element, s.follow(f.value))
		}
	}
	if len(object.all()) == 0 {
		return nil
	}
	return object
}

func (s scope) followSplat(e expression, node *hclsyntax.SplatExpr) *shape {
	s.places[node.Source] = splatted
	if strings.HasPrefix(e.file.Original(node.MarkerRange), ".") {
		s.places[node.Each] = indexed // Brackets after it would apply to the whole list.
	}
	// A splat takes a single object as a list of one.
	item := s.follow(e.part(node.Source))
	if item != nil && item.element != nil {
		item = item.anyElement()
	}
	s.followed[node.Item] = item
	return collectionOf(s.follow(e.part(node.Each)))
}

func (s scope) followCall(e expression, node *hclsyntax.FunctionCallExpr) *shape {
	arguments := s.followAny(e, node.Args...)
	if arguments == nil {
		return nil
	} else if node.ExpandFinal {
		arguments = arguments.anyElement()
	}
	first := s.follow(e.part(node.Args[0]))
	switch node.Name {
	case "length", "keys", "can", "contains", "index", "issensitive":
		return nil
	case "try", "coalesce", "coalescelist", "concat", "merge":
		return arguments
	case "tolist", "toset", "tomap", "distinct", "reverse", "slice", "sensitive", "nonsensitive", "ephemeralasnull":
		return first
	case "values":
		return collectionOf(first.anyElement())
	case "one", "element":
		return first.anyElement()
	case "flatten":
		return collectionOf(first.flattened())
	case "lookup":
		return s.followLookup(e, node, first)
	case "jsonencode", "yamlencode", "templatefile", "templatestring", "format", "formatlist":
		for _, d := range arguments.all() {
			s.hold(d, e.at(), "%s is given all of its attributes, which differ here. Give it only those that it needs", node.Name)
		}
		return nil
	}
	return arguments.scramble()
}

func (s scope) followLookup(e expression, node *hclsyntax.FunctionCallExpr, from *shape) *shape {
	if len(node.Args) < 2 {
		return nil
	}
	found := from.anyElement()
	if name, fixed := e.part(node.Args[1]).literalString(); fixed && from != nil {
		s.holdReaders(from, name, e.at())
		found = from.field(name)
	}
	if len(node.Args) == 3 && s.follow(e.part(node.Args[2])) == nil && !e.part(node.Args[2]).is("null", "[]", "{}") {
		return found.doubted()
	}
	return either(found, s.followAny(e, node.Args[2:]...))
}

// followRoot returns the shape of what a reference starts with, and the number of steps that name that.
func (s scope) followRoot(e expression, t hcl.Traversal) (*shape, int) {
	if value, named := s.names[t.RootName()]; named {
		return value, 1
	}
	switch name := stepName(t, 1); t.RootName() {
	case "local":
		return s.scopeOf(s.module).follow(s.module.locals[name]), 2
	case "var":
		var passed *shape
		for _, c := range s.module.callers {
			passed = either(passed, s.scopeOf(c.parent).within(c.located).follow(c.argument(name)))
		}
		// Callers elsewhere may pass anything.
		return passed.doubted(), 2
	case "module":
		return s.moduleShape(s.module.call(name)), 2
	}
	d, steps := s.module.declared(t)
	if d == nil || !d.leaves() {
		return nil, steps
	}
	s.rewriteAddress(e, d, t[:steps])
	if repeated, _ := d.repetition(); repeated != "" {
		return collectionOf(instanceOf(d)), steps
	}
	return instanceOf(d), steps
}

func (s scope) moduleShape(c *call) *shape {
	if c == nil || c.child == nil {
		return nil
	} else if c.has("count") || c.has("for_each") {
		return collectionOf(s.outputsShape(c.child))
	}
	return s.outputsShape(c.child)
}

func (p *pass) outputsShape(m *module) *shape {
	outputs := &shape{fields: map[string]*shape{}}
	for _, name := range slices.Sorted(maps.Keys(m.outputs)) {
		outputs.fields[name] = p.scopeOf(m).follow(m.outputs[name])
	}
	if len(outputs.all()) == 0 {
		return nil
	}
	return outputs
}
