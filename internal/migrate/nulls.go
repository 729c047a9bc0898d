package migrate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// canBe reports whether the module shows a way for e to have a JSON value, such as a variable's default.
// A caller may still pass that value where nothing shows it.
func (m *module) canBe(e expression, value string) bool {
	return m.canBeWithin(e, value, map[string]bool{})
}

func (m *module) canBeWithin(e expression, value string, visited map[string]bool) bool {
	var alternatives []hclsyntax.Expression
	switch node := e.bare().(type) {
	case *hclsyntax.ConditionalExpr:
		alternatives = []hclsyntax.Expression{node.TrueResult, node.FalseResult}
	case *hclsyntax.FunctionCallExpr:
		if node.Name == "try" {
			alternatives = node.Args
		} else if node.Name == "lookup" && len(node.Args) == 3 {
			alternatives = node.Args[2:]
		}
	case *hclsyntax.ScopeTraversalExpr:
		name := stepName(node.Traversal, 1)
		switch root := node.Traversal.RootName(); {
		case root == "local" && len(node.Traversal) == 2:
			seen := visited[name]
			visited[name] = true
			return !seen && m.canBeWithin(m.locals[name], value, visited)
		case root == "var" && len(node.Traversal) == 2:
			return m.variableCanBe(name, value)
		case root == "var" || root == "each" && len(node.Traversal) > 2:
			return m.hasOptionalField(stepName(node.Traversal, len(node.Traversal)-1), value)
		}
	}
	for _, alternative := range alternatives {
		if m.canBeWithin(e.part(alternative), value, visited) {
			return true
		}
	}
	return e.is(value)
}

func (m *module) variableCanBe(name, value string) bool {
	v, declared := m.variables[name]
	if !declared || value == "null" && v.argument("nullable").is("false") {
		return false
	}
	return v.argument("default").is(value) || slices.ContainsFunc(m.callers, func(c *call) bool {
		return !c.isRecursive() && c.parent.canBe(c.argument(name), value)
	})
}

// hasOptionalField reports whether the type of any variable has an optional field of that name and default.
func (m *module) hasOptionalField(name, value string) (found bool) {
	for _, v := range m.variables {
		constraint := v.argument("type")
		if !constraint.isSet() {
			continue
		}
		_ = hclsyntax.VisitAll(constraint.node, func(n hclsyntax.Node) hcl.Diagnostics { // The function returns no diagnostics.
			object, _ := n.(hclsyntax.Expression)
			for _, f := range constraint.part(object).fields() {
				if c, ok := f.value.node.(*hclsyntax.FunctionCallExpr); ok && f.name == name && c.Name == "optional" {
					found = found || len(c.Args) == 1 && value == "null" || len(c.Args) == 2 && constraint.part(c.Args[1]).is(value)
				}
			}
			return nil
		})
	}
	return found
}

// isNeverNull reports whether no caller can make e null.
func (m *module) isNeverNull(e expression) bool {
	switch e.bare().(type) {
	case *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.TemplateExpr, *hclsyntax.TupleConsExpr:
		return true
	}
	if t := e.traversal(); len(t) == 2 && t.RootName() == "var" {
		v, declared := m.variables[stepName(t, 1)]
		return declared && v.argument("nullable").is("false")
	}
	value, ok := e.literal()
	return ok && !value.IsNull()
}

// orElse is e as an operand, with a fallback in the place of null.
func (m *module) orElse(e expression, fallback string) string {
	switch {
	case !e.isSet() || e.is("null"):
		return fallback
	case m.isNeverNull(e):
		return e.operand()
	case strings.HasPrefix(fallback, "["):
		// coalesce needs arguments of one type.
		return "(" + e.operand() + " == null ? " + fallback + " : " + e.operand() + ")"
	}
	return "coalesce(" + e.text() + ", " + fallback + ")"
}

// choose is the text of a conditional, or of just one result if the condition is known.
func choose(condition, ifTrue, ifFalse string) string {
	switch {
	case condition == "true" || condition == `"true"` || ifTrue == ifFalse:
		return ifTrue
	case condition == "false" || condition == `"false"`:
		return ifFalse
	}
	return condition + " ? " + ifTrue + " : " + ifFalse
}
