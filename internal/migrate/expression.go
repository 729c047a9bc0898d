package migrate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/migrate/source"
)

// expression is an expression and the file that holds it. The zero value stands for an argument that is not set.
type expression struct {
	node hclsyntax.Expression
	file *source.File
}

func (e expression) isSet() bool { return e.node != nil }

// part returns one of e's own nodes as an expression.
func (e expression) part(node hclsyntax.Expression) expression { return expression{node, e.file} }

// bare is the node without the parentheses around it.
func (e expression) bare() hclsyntax.Expression {
	if wrapped, ok := e.node.(*hclsyntax.ParenthesesExpr); ok {
		return e.part(wrapped.Expression).bare()
	}
	return e.node
}

// text is the expression with the edits made so far.
func (e expression) text() string { return e.file.Text(e.node.Range()) }

func (e expression) replace(text string) { e.file.Replace(e.node.Range(), text) }

// operand is text in a form that can stand anywhere in another expression.
func (e expression) operand() string {
	text := e.text()
	// An earlier edit may have made it another kind of expression.
	node, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() && strings.Contains(text, "<<") {
		return "(" + text + "\n)" // A heredoc must end its line.
	}
	switch node.(type) {
	case *hclsyntax.ConditionalExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr:
		return "(" + text + ")"
	}
	if diags.HasErrors() {
		return "(" + text + ")"
	}
	return text
}

func (e expression) sameAs(other expression) bool {
	return e.isSet() && other.isSet() && e.file.Tokens(e.bare().Range()) == other.file.Tokens(other.bare().Range())
}

// literal returns the value of an expression that refers to nothing.
func (e expression) literal() (cty.Value, bool) {
	if !e.isSet() {
		return cty.NilVal, false
	}
	value, diags := e.node.Value(nil)
	return value, !diags.HasErrors() && value.IsWhollyKnown()
}

func (e expression) literalString() (string, bool) {
	if value, ok := e.literal(); ok && value.Type() == cty.String && !value.IsNull() {
		return value.AsString(), true
	}
	return "", false
}

// is reports whether e is a literal of one of the given JSON values. As in the CLI, "true" is true.
func (e expression) is(values ...string) bool {
	value, ok := e.literal()
	if !ok {
		return false
	} else if value.IsNull() {
		return slices.Contains(values, "null")
	}
	encoded, _ := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON() // What cannot be encoded equals nothing.
	text := string(encoded)
	if text == `"true"` || text == `"false"` {
		text = strings.Trim(text, `"`)
	}
	return slices.Contains(values, text)
}

// elements returns the items of a list that is written out.
func (e expression) elements() ([]expression, bool) {
	list, ok := e.bare().(*hclsyntax.TupleConsExpr)
	if !ok {
		return nil, false
	}
	items := make([]expression, len(list.Exprs))
	for i, item := range list.Exprs {
		items[i] = e.part(item)
	}
	return items, true
}

func (e expression) deleteElement(index int) {
	if list, ok := e.bare().(*hclsyntax.TupleConsExpr); ok {
		e.file.DeleteItem(list.Exprs[index].Range())
	}
}

func (e expression) addElements(elements []string, depth int) {
	if list, ok := e.bare().(*hclsyntax.TupleConsExpr); ok {
		e.file.AddElements(list, elements, depth)
	}
}

// field is one item of an object that is written out.
type field struct {
	name       string
	key, value expression
}

func (e expression) fields() (fields []field) {
	if object, ok := e.bare().(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			f := field{key: e.part(item.KeyExpr), value: e.part(item.ValueExpr)}
			if f.name, ok = f.key.literalString(); !ok {
				// The keys of a providers map are references.
				f.name = e.file.Original(item.KeyExpr.Range())
			}
			fields = append(fields, f)
		}
	}
	return fields
}

// argumentOf returns the only argument if e calls one of the functions.
func (e expression) argumentOf(functions ...string) (expression, bool) {
	if c, ok := e.bare().(*hclsyntax.FunctionCallExpr); ok && len(c.Args) == 1 && slices.Contains(functions, c.Name) {
		return e.part(c.Args[0]), true
	}
	return e, false
}

// traversal returns e if it is a plain reference.
func (e expression) traversal() hcl.Traversal {
	if reference, ok := e.bare().(*hclsyntax.ScopeTraversalExpr); ok {
		return reference.Traversal
	}
	return nil
}

// spells reports whether e is the reference that the names make, such as each.key.
func (e expression) spells(names ...string) bool {
	t := e.traversal()
	return len(t) == len(names) && startsWith(t, names...)
}

func startsWith(t hcl.Traversal, names ...string) bool {
	for i, name := range names {
		if stepName(t, i) != name {
			return false
		}
	}
	return true
}

// references returns every reference within node.
func references(node hclsyntax.Node) (found []hcl.Traversal) {
	_ = hclsyntax.VisitAll(node, func(n hclsyntax.Node) hcl.Diagnostics { // The function returns no diagnostics.
		if reference, ok := n.(*hclsyntax.ScopeTraversalExpr); ok {
			found = append(found, reference.Traversal)
		}
		return nil
	})
	return found
}

// stepName returns the name that a step selects, as in .name or ["name"]. It is blank for any other step.
func stepName(t hcl.Traversal, i int) string {
	if i >= len(t) {
		return ""
	}
	switch step := t[i].(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if step.Key.Type() == cty.String && !step.Key.IsNull() {
			return step.Key.AsString()
		}
	}
	return ""
}

func isFirstElement(t hcl.Traversal, i int) bool {
	if i >= len(t) {
		return false
	}
	step, ok := t[i].(hcl.TraverseIndex)
	return ok && step.Key.RawEquals(cty.Zero)
}

// declared returns the declaration that a reference starts with, and the number of steps that name it.
func (m *module) declared(t hcl.Traversal) (*declaration, int) {
	steps, name := 2, stepName(t, 0)+"."+stepName(t, 1)
	switch stepName(t, 0) {
	case "data", "ephemeral":
		steps, name = 3, name+"."+stepName(t, 2)
	case "resource": // The CLI allows this prefix, for a type that is named like a keyword.
		steps, name = 3, stepName(t, 1)+"."+stepName(t, 2)
	}
	return m.byAddress[name], steps
}
