package migrate

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

const (
	movesFile   = "moved_from_tfe.tf"
	movesHeader = "# These blocks carry the state over from hashicorp/tfe.\n" +
		"# Keep them until every state that uses this module has been applied.\n"
)

// writeMoves writes the blocks that take a module's state to its new addresses.
func (p *pass) writeMoves(m *module) {
	var blocks []string
	for _, d := range m.declarations {
		if d.isForgotten() {
			blocks = append(blocks, fmt.Sprintf("removed {\nfrom = %s\n\nlifecycle {\ndestroy = false\n}\n}\n", d.address()))
		} else if d.leaves() && d.kind == tfkit.KindResource {
			blocks = append(blocks, fmt.Sprintf("moved {\nfrom = %s\nto = %s\n}\n", d.address(), d.newAddress()))
		}
	}
	if len(blocks) == 0 {
		return
	}
	file := m.fileNamed(movesFile)
	if len(file.Content()) == 0 {
		file.Append(movesHeader)
	}
	file.Append(strings.Join(blocks, "\n"))
	p.checkRequiredVersion(m)
}

// rewriteImports points import blocks at the new addresses. The forms of ID are the same.
func (p *pass) rewriteImports(m *module) {
	for _, b := range m.blocks("import") {
		switch d, _ := m.target(b.argument("to")); {
		case d == nil || !d.leaves():
		case d.isForgotten():
			b.file.Delete(b.Range())
		case b.has("identity"):
			p.hold(d, b.at(), "it is imported by an identity, which differs here. Import it by id")
		default:
			m.retarget(b.argument("to"))
			renameProvider(b.argument("provider"))
		}
	}
}

// target resolves an address, which may lead into local modules. It returns the steps that name the declaration.
func (m *module) target(address expression) (*declaration, hcl.Traversal) {
	names := namesOf(address)
	for ; stepName(names, 0) == "module"; names = names[2:] {
		c := m.call(stepName(names, 1))
		if c == nil || c.child == nil {
			return nil, nil
		}
		m = c.child
	}
	d, steps := m.declared(names)
	return d, names[:min(steps, len(names))]
}

// retarget rewrites an address of a declaration that moves.
func (m *module) retarget(address expression) {
	d, steps := m.target(address)
	text := d.newAddress()
	if _, isRoot := steps[0].(hcl.TraverseRoot); !isRoot {
		text = "." + text
	}
	address.file.Replace(hcl.RangeBetween(steps[0].SourceRange(), steps[len(steps)-1].SourceRange()), text)
}

// namesOf returns the steps of an address without its keys.
func namesOf(address expression) (names hcl.Traversal) {
	steps := address.traversal()
	switch node := address.node.(type) {
	case *hclsyntax.IndexExpr:
		return namesOf(address.part(node.Collection))
	case *hclsyntax.RelativeTraversalExpr:
		names, steps = namesOf(address.part(node.Source)), node.Traversal
	}
	for _, step := range steps {
		if _, isKey := step.(hcl.TraverseIndex); !isKey {
			names = append(names, step)
		}
	}
	return names
}

// typeOf returns the resource type of an address, or "" if it names a module.
func typeOf(address expression) string {
	names := namesOf(address)
	for stepName(names, 0) == "module" && len(names) >= 2 {
		names = names[2:]
	}
	return stepName(names, 0)
}
