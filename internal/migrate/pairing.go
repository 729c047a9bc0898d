package migrate

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// instance is one instance of a declaration. key is blank, a literal, each.key, count.index or other text.
type instance struct {
	*declaration
	key string
}

// instanceWithID returns the instance of which e, as written in d, reads one of the attributes.
func (d *declaration) instanceWithID(e expression, attributes ...string) instance {
	for hops := 0; len(e.traversal()) == 2 && e.traversal().RootName() == "local" && hops < len(d.module.locals); hops++ {
		e = d.module.locals[stepName(e.traversal(), 1)]
	}
	selects := func(steps hcl.Traversal) bool {
		return len(steps) == 1 && slices.Contains(attributes, stepName(steps, 0))
	}
	if list, isOne := e.argumentOf("one"); isOne {
		return instance{d.module.allWithID(list), "0"}
	}
	switch node := e.bare().(type) {
	case *hclsyntax.RelativeTraversalExpr:
		if index, ok := node.Source.(*hclsyntax.IndexExpr); ok && selects(node.Traversal) {
			return instance{d.module.whole(e.part(index.Collection)), e.file.Original(index.Key.Range())}
		}
	case *hclsyntax.ScopeTraversalExpr:
		t := node.Traversal
		if startsWith(t, "each", "value") && selects(t[2:]) {
			return instance{d.module.whole(d.argument("for_each")), "each.key"}
		}
		found, steps := d.module.declared(t)
		if found == nil || len(t) == steps {
			break
		} else if selects(t[steps:]) {
			return instance{declaration: found}
		} else if index, ok := t[steps].(hcl.TraverseIndex); ok && selects(t[steps+1:]) {
			return instance{found, string(hclwrite.TokensForValue(index.Key).Bytes())}
		}
	}
	return instance{}
}

// whole returns the declaration that e is, with all its instances.
func (m *module) whole(e expression) *declaration {
	if d, steps := m.declared(e.traversal()); steps == len(e.traversal()) {
		return d
	}
	return nil
}

// allWithID returns the declaration if e lists the id of every one of its instances.
func (m *module) allWithID(e expression) *declaration {
	e, _ = e.argumentOf("toset", "tolist")
	var collection hclsyntax.Expression
	switch node := e.bare().(type) {
	case *hclsyntax.SplatExpr:
		if each, ok := node.Each.(*hclsyntax.RelativeTraversalExpr); ok && len(each.Traversal) == 1 && startsWith(each.Traversal, "id") {
			collection = node.Source
		}
	case *hclsyntax.ForExpr:
		if node.CondExpr == nil && node.KeyExpr == nil && e.part(node.ValExpr).spells(node.ValVar, "id") {
			collection = node.CollExpr
		}
	}
	instances, _ := e.part(collection).argumentOf("values")
	return m.whole(instances)
}

// pairing says which instances of the owner a settings resource covers.
type pairing struct {
	// sameInstances is true if both have the same keys.
	sameInstances bool
	// condition is true in the instances that are covered. It is nil if all are.
	// It is a function so that it gives text whose references have been rewritten.
	condition func() string
	// substitutes gives what a reference of the settings, such as each.value, must be in the owner.
	substitutes []substitute
}

type substitute struct {
	names []string
	text  func() string
}

// pair works out the pairing from the key with which the settings select their owner.
func (f *fold) pair(key string) (fault string) {
	ownerRepeats, ownerKeys := f.owner.repetition()
	repeats, keys := f.settings.repetition()
	_, isSet := keys.argumentOf("toset")
	switch {
	case repeats == "for_each" && ownerRepeats == repeats && (key == "each.key" || key == "each.value" && isSet):
		return f.pairKeys(keys, ownerKeys)
	case repeats == "count" && ownerRepeats == repeats && key == "count.index":
		counted, _ := keys.argumentOf("length")
		if f.sameInstances = keys.sameAs(ownerKeys) || f.owner.module.whole(counted) == f.owner; !f.sameInstances {
			f.condition = func() string { return "count.index < " + keys.operand() }
		}
		return ""
	case repeats == "" || repeats == "count" && switchOf(keys) != nil:
		if key == "" || isLiteral(key) {
			f.pairOne(key)
			return ""
		}
	}
	return "its instances cannot be matched with those of " + f.owner.address()
}

func isLiteral(text string) bool {
	node, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return false
	}
	_, diags = node.Value(nil)
	return !diags.HasErrors()
}

// pairKeys pairs two resources that have for_each.
func (f *fold) pairKeys(keys, ownerKeys expression) (fault string) {
	var valueUses []hcl.Traversal
	for _, node := range f.taken() {
		valueUses = append(valueUses, references(node)...)
	}
	valueUses = slices.DeleteFunc(valueUses, func(t hcl.Traversal) bool { return !startsWith(t, "each", "value") })
	if f.sameInstances = keys.sameAs(ownerKeys); f.sameInstances {
		return ""
	}
	if f.sameInstances = f.owner.module.whole(keys) == f.owner; f.sameInstances {
		if slices.ContainsFunc(valueUses, func(t hcl.Traversal) bool { return stepName(t, 2) != "name" }) {
			return "it reads from " + f.owner.address() + ", which cannot read itself"
		}
		f.substitutes = []substitute{{[]string{"each", "value", "name"}, f.owner.argument("name").operand}}
		return ""
	}

	_, isSet := keys.argumentOf("toset")
	loop, _ := keys.bare().(*hclsyntax.ForExpr)
	// A set holds only strings, so reading into a value shows that it is not one.
	isMap := loop != nil || slices.ContainsFunc(valueUses, func(t hcl.Traversal) bool { return len(t) > 2 })
	switch {
	case isSet:
		f.condition = func() string { return "contains(" + keys.text() + ", each.key)" }
		f.substitutes = []substitute{{[]string{"each", "value"}, func() string { return "each.key" }}}
	case isMap:
		f.condition = func() string { return "contains(keys(" + keys.text() + "), each.key)" }
		if !isFilterOf(keys, ownerKeys) {
			f.substitutes = []substitute{{[]string{"each", "value"}, func() string { return keys.operand() + "[each.key]" }}}
		}
	case len(valueUses) == 0:
		f.condition = func() string { return "contains([for key, value in " + keys.text() + " : key], each.key)" }
	default:
		return "it is not clear whether its for_each is a map or a set"
	}
	return ""
}

// isFilterOf reports whether subset has some of the keys of all, with the same values.
func isFilterOf(subset, all expression) bool {
	loop, ok := subset.bare().(*hclsyntax.ForExpr)
	return ok && !loop.Group && subset.part(loop.CollExpr).sameAs(all) &&
		subset.part(loop.KeyExpr).spells(loop.KeyVar) && subset.part(loop.ValExpr).spells(loop.ValVar)
}

// pairOne pairs settings of at most one instance with the owner's instance of a fixed key.
func (f *fold) pairOne(key string) {
	ownerRepeats, ownerKeys := f.owner.repetition()
	repeats, count := f.settings.repetition()
	if f.sameInstances = repeats == ownerRepeats && (repeats == "" || count.sameAs(ownerKeys)); f.sameInstances {
		return
	}
	f.substitutes = []substitute{{[]string{"count", "index"}, func() string { return "0" }}}
	ownerIs := ""
	if ownerRepeats == "for_each" {
		ownerIs = "each.key == " + key
	} else if ownerRepeats == "count" && switchOf(ownerKeys) == nil {
		ownerIs = "count.index == " + key
	}
	switch isOn := switchOf(count); {
	case isOn != nil && ownerIs != "":
		f.condition = func() string { return ownerIs + " && " + isOn() }
	case isOn != nil:
		f.condition = isOn
	case ownerIs != "":
		f.condition = func() string { return ownerIs }
	}
}

// switchOf returns the condition of a count that is 1 or 0, or else nil.
func switchOf(count expression) func() string {
	choice, ok := count.bare().(*hclsyntax.ConditionalExpr)
	if !ok {
		return nil
	}
	switch condition, ifTrue, ifFalse := count.part(choice.Condition), count.part(choice.TrueResult), count.part(choice.FalseResult); {
	case ifTrue.is("1") && ifFalse.is("0"):
		return condition.operand
	case ifTrue.is("0") && ifFalse.is("1"):
		return func() string { return "!" + condition.operand() }
	}
	return nil
}

// adaptReferences makes each and count mean in the owner what they meant in the settings.
func (f *fold) adaptReferences() {
	for _, node := range f.taken() {
		for _, t := range references(node) {
			for _, s := range f.substitutes {
				if startsWith(t, s.names...) {
					f.settings.file.Replace(t[:len(s.names)].SourceRange(), s.text())
				}
			}
		}
	}
}

// onlyWhereSet confines a value to the instances that the settings cover.
func (f *fold) onlyWhereSet(value string) string {
	if f.condition == nil {
		return value
	}
	return choose(f.condition(), value, "null")
}
